// Collects a job's files, sends them one by one, and starts the job.
import { complain, request, send } from "./common.js";

const form = document.getElementById("job");
const slots = [...form.querySelectorAll(".slot")];
const chosen = new Map(); // for each slot, its files by name
const MEGABYTE = 1 << 20;

const isHidden = (name) => name.split("/").some((part) => part.startsWith(".") || part.startsWith("~$"));
const sizeOf = (files) => files.reduce((sum, file) => sum + file.size, 0);
const readable = (size) => (size < MEGABYTE ? `${Math.ceil(size / 1024)} KB` : `${(size / MEGABYTE).toFixed(1)} MB`);

async function filesBelow(entry) {
  if (isHidden(entry.name)) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  const found = [];
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    found.push(...(await Promise.all(batch.map(filesBelow))).flat());
  }
  return found;
}

function connect(slot) {
  const label = slot.querySelector(".chosen");
  const clear = slot.querySelector("[data-clear]");
  const invitation = label.textContent;
  const many = slot.querySelector("[webkitdirectory]");

  function show(files) {
    chosen.set(slot, files);
    const what = files.size === 1 ? [...files.keys()][0] : `${files.size.toLocaleString("en")} files`;
    const earlier = slot.dataset.kept && `As before: \u2068${slot.dataset.kept}\u2069`;
    const held = files.size ? `\u2068${what}\u2069, ${readable(sizeOf([...files.values()]))}` : earlier;
    label.textContent = held || invitation;
    clear.hidden = !slot.classList.toggle("filled", Boolean(held));
    slot.querySelector("textarea")?.toggleAttribute("hidden", Boolean(held));
  }

  function add(named) {
    const files = new Map(many ? chosen.get(slot) : []);
    for (const [name, file] of named.filter(([name]) => !isHidden(name))) {
      const held = files.get(name);
      if (held && (held.size !== file.size || held.lastModified !== file.lastModified)) {
        complain(`Two files are called ${name}, and the later one was taken. To add both, rename one.`);
      }
      files.set(name, file);
    }
    show(files);
  }

  show(new Map());
  clear.addEventListener("click", () => {
    slot.dataset.kept = "";
    show(new Map());
    slot.querySelector("input").focus();
  });
  slot.addEventListener("change", ({ target }) => {
    if (!target.files) return;
    add([...target.files].map((file) => [file.webkitRelativePath || file.name, file]));
    target.value = "";
  });
  slot.addEventListener("dragover", () => slot.classList.add("over"));
  slot.addEventListener("dragleave", () => slot.classList.remove("over"));
  slot.addEventListener("drop", async ({ dataTransfer }) => {
    slot.classList.remove("over");
    const dropped = [...dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesBelow(entry) : [[item.getAsFile().name, item.getAsFile()]];
    });
    await Promise.all(dropped).then((found) => add(found.flat()), () => complain("What was dropped cannot be read."));
  });
}

function uploads() {
  return slots.flatMap((slot) => {
    const pasted = slot.querySelector("textarea")?.value ?? "";
    const typed = pasted.trim() ? [[`pasted ${slot.dataset.slot}.txt`, new Blob([pasted])]] : [];
    const files = chosen.get(slot).size ? [...chosen.get(slot)] : typed;
    return files.map(([name, file]) => ({ slot: slot.dataset.slot, name, file }));
  });
}

async function upload(job, { slot, name, file }) {
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error(`${name} cannot be read. It may have been moved or changed since you chose it.`);
  });
  await request(`${job}/files/${slot}?${new URLSearchParams({ name })}`, { method: "PUT", body: file });
}

async function start(bar) {
  const files = uploads();
  const size = sizeOf(files.map(({ file }) => file));
  if (size > form.dataset.mostMb * MEGABYTE) {
    throw new Error(
      `These files hold ${readable(size)}, and the limit for one job is ${form.dataset.mostMb} MB. ` +
        "Add fewer, or start the workbench with a higher --max-upload-mb.",
    );
  }
  const job = (await send("POST", `/new/${form.dataset.job}`)).url;
  try {
    Object.assign(bar, { hidden: false, max: size || 1, value: 0 });
    for (const one of files) {
      await upload(job, one);
      bar.value += one.file.size;
    }
    const { reviewed, ...options } = Object.fromEntries(new FormData(form));
    const kept = slots.filter((slot) => slot.dataset.kept).map((slot) => slot.dataset.slot);
    await send("POST", `${job}/start`, { options, reviewed, kept, earlier: form.dataset.earlier });
    location.href = job;
  } catch (error) {
    await fetch(job, { method: "DELETE" }).catch(() => {});
    throw error;
  }
}

slots.forEach(connect);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [button, bar] = [form.querySelector(".primary"), form.querySelector("progress")];
  form.querySelector("[role=alert]").hidden = button.disabled = true;
  await start(bar).catch((error) => complain(error.message, form));
  button.disabled = false;
  bar.hidden = true;
});
