// The review page. The server draws it; this sends actions, swaps in the answer and keeps the reviewer's place.
import { complain, send, toast } from "./common.js";

const desk = document.getElementById("desk");
const details = document.getElementById("details");
const STEPS = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

const rows = () => [...desk.querySelectorAll(".row")];
const current = () => desk.querySelector(".row.current");
const rowWith = (id) => desk.querySelector(`.row[data-row="${id}"]`);
const state = () => desk.querySelector("[data-revision]").dataset;

// Presses wait their turn, so that a quick typist's second key acts on the page that the first one left.
let turn = Promise.resolve();
let waiting = 0;
let refusals = 0;
function inTurn(work, form) {
  desk.ariaBusy = ++waiting > 0;
  const before = refusals; // what was pressed before a refusal could be read is dropped
  turn = turn
    .then(() => refusals === before && work())
    .catch((error) => {
      refusals++;
      complain(error.message, form?.isConnected ? form : null);
    })
    .finally(() => (desk.ariaBusy = --waiting > 0));
}

function choose(row, focus = true) {
  if (!row) return;
  for (const old of desk.querySelectorAll(".current")) old.classList.remove("current");
  for (const one of rows()) {
    for (const stop of [one, ...one.querySelectorAll("button")]) stop.tabIndex = one === row ? 0 : -1;
  }
  row.classList.add("current");
  const passage = desk.querySelector(`[data-passage="${row.dataset.row}"]`);
  passage?.classList.add("current");
  passage?.parentElement.scrollTo({ top: passage.offsetTop - 40 });
  if (!focus) return;
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

function show(answer, wanted) {
  const place = rows().indexOf(current());
  const control = document.activeElement.id;
  desk.innerHTML = answer.html;
  history.replaceState(null, "", answer.url);
  const row = wanted.map(rowWith).find(Boolean) ?? rows()[Math.min(Math.max(place, 0), rows().length - 1)];
  choose(row, control !== "threshold" && !details.open);
  if (control === "threshold") document.getElementById(control).focus();
}

async function act(action) {
  const row = current();
  const body = { revision: state().revision, rows: row ? [row.dataset.row] : [], ...action };
  try {
    const answer = await send("POST", `${location.pathname}/actions${state().place}`, body);
    const onward = ["accept", "reject"].includes(action.name) && body.rows[0] === row?.dataset.row;
    const stays = action.name === "threshold" || action.name === "realign";
    details.close();
    show(answer, [onward && row.nextElementSibling?.dataset.row, stays && row?.dataset.row, answer.focus]);
    toast(answer.message);
  } catch (error) {
    if (error.answer?.html) show(error.answer, [row?.dataset.row]);
    throw error;
  }
}

// Long lines wrap, so the cuts are easier to see as the rows that they will make.
function previewRows() {
  const sides = [...details.querySelectorAll("textarea")];
  if (!sides.length) return;
  const lines = sides.map((side) => side.value.trimEnd().split("\n"));
  const element = (values) => Object.assign(document.createElement("div"), values);
  const made = Array.from({ length: Math.max(lines[0].length, lines[1].length) }, (_, at) => {
    const row = element({ className: "columns" });
    row.append(...sides.map(({ dir, lang }, n) => element({ className: "text", dir, lang, textContent: lines[n][at] ?? "" })));
    return row;
  });
  const preview = document.getElementById("preview");
  preview.replaceChildren(...made);
  preview.hidden = made.length < 2;
}

async function run(control) {
  const { act: name, dialog, open, side, down } = control.dataset;
  if (name) {
    const own = "all" in control.dataset ? rows() : [control.closest(".row") ?? current()].filter(Boolean);
    await act({ name, side, down, rows: own.map((row) => row.dataset.row) });
  } else if (dialog) {
    details.innerHTML = (await send("GET", `${location.pathname}/rows/${current().dataset.row}/${dialog}`)).html;
    details.showModal();
    previewRows();
    if (!details.querySelector("form")) details.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  } else if (open) document.getElementById(open).showModal();
  else if ("follow" in control.dataset) location.href = current().dataset.context;
  else if (control.matches("a, summary")) control.focus(), control.click();
  else control.focus();
}

function keyOf(event) {
  // With a Persian, Greek or Russian layout, a key means the Latin letter or digit at its place.
  const place = /^(Key|Digit)(.)$/.exec(event.code)?.[2];
  const key = place && event.key > "\u007f" ? place : event.key;
  if (event.ctrlKey || event.metaKey) return { z: event.shiftKey ? "y" : "u", y: "y" }[key.toLowerCase()];
  return key.length > 1 ? key : event.shiftKey ? key.toUpperCase() : key.toLowerCase();
}

function controlFor(key) {
  const selector = `[data-key="${CSS.escape(key)}"]:not(:disabled)`;
  return current()?.querySelector(selector) ?? desk.querySelector(`${selector}:not(.row *)`);
}

function step(by) {
  const next = rows()[rows().indexOf(current()) + by];
  if (next) choose(next);
  else if (by > 0) controlFor("ArrowRight")?.click();
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (target.matches("textarea") && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    return target.form.requestSubmit();
  }
  if (event.altKey || document.querySelector("dialog[open], .menu[open]")) return;
  if (event.key === "Escape") return choose(current());
  const key = keyOf(event);
  const typing = target.matches("input:not([type=range])");
  const ownKey = key?.length > 1 && !target.matches("body, .row") && (key === "Enter" || target.matches("input, .text"));
  if (!key || typing || ownKey || !(key in STEPS || controlFor(key) || (waiting && key.length === 1))) return;
  event.preventDefault();
  if (event.repeat && !(key in STEPS) && waiting) return;
  inTurn(() => (key in STEPS ? step(STEPS[key]) : controlFor(key) && run(controlFor(key))));
});

document.addEventListener("click", (event) => {
  const { target } = event;
  const passage = rowWith(target.closest("[data-passage]")?.dataset.passage);
  if (passage) event.preventDefault();
  if (passage || target.closest(".row")) choose(passage ?? target.closest(".row"), Boolean(passage));
  if (target.closest("[data-close]")) return target.closest("dialog").close();
  const control = target.closest("button:is([data-act], [data-dialog], [data-open], [data-follow])");
  if (!control) return;
  if (control.ariaPressed === "true") inTurn(() => run(control.parentElement.querySelector("[data-act=clear]")));
  else inTurn(() => run(control));
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.act) return;
  event.preventDefault();
  const filled = Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
  const action = { name: form.dataset.act, ...filled, rows: form.dataset.rows ? [form.dataset.rows] : [] };
  inTurn(() => act(action), form);
});

details.addEventListener("input", previewRows);
desk.addEventListener("input", ({ target }) => {
  if (target.id !== "threshold") return;
  if (target.valueAsNumber < target.dataset.floor) {
    target.value = target.dataset.floor;
    toast(`The job kept nothing below ${(target.value / 100).toFixed(2)}.`);
  }
  desk.querySelector("output").textContent = target.ariaValueText = (target.value / 100).toFixed(2);
  const bars = desk.querySelectorAll(".bars div");
  bars.forEach((bar, at) => bar.classList.toggle("below", (100 * (at + 1)) / bars.length <= target.value));
});

// An arrow key changes the slider many times a second, and only where it comes to rest is worth a step of undo.
let resting;
let delay = 0;
desk.addEventListener("keydown", () => (delay = 250));
desk.addEventListener("pointerdown", () => (delay = 0));
desk.addEventListener("change", ({ target }) => {
  if (target.id !== "threshold") return;
  clearTimeout(resting);
  if (target.value === target.defaultValue) return;
  const action = { name: "threshold", kind: target.dataset.kind, value: target.value };
  resting = setTimeout(() => inTurn(() => act(action)), delay);
});

// The browser's Back button may bring a page from before the latest decisions.
addEventListener("pageshow", (event) => event.persisted && location.reload());
choose(rowWith(state().focus) ?? rows()[0], false);
if (rowWith(state().focus)) choose(current());
else current()?.focus({ preventScroll: true });
