// What every page needs: requests, messages, and the buttons that start, cancel, delete and download.

let fading;

export function toast(message, wrong = false) {
  const box = document.getElementById("toast");
  box.textContent = message;
  box.classList.toggle("wrong", wrong);
  clearTimeout(fading);
  fading = setTimeout(() => (box.textContent = ""), wrong ? 12000 : 4000);
}

// Says what went wrong in the form that it came from, where that has room for it.
export function complain(message, form) {
  const box = form?.querySelector("[role=alert]");
  if (!box) return toast(message, true);
  box.textContent = message;
  box.hidden = false;
}

// A refusal becomes an error whose message a person can read, with the rest of the answer attached.
export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The workbench does not answer, so this was not saved. Is “crosspair serve” still running?");
  });
  if (response.ok) return response;
  const json = response.headers.get("Content-Type")?.includes("json");
  const answer = json ? await response.json() : { message: await response.text() };
  throw Object.assign(new Error(answer.message), { answer });
}

export async function send(method, url, content) {
  const body = content && JSON.stringify(content);
  return (await request(url, { method, body, headers: { "Content-Type": "application/json" } })).json();
}

async function download(link) {
  const name = link.pathname.split("/").pop();
  link.closest("details").querySelector("summary").focus();
  link.closest("details").open = false;
  toast(`Preparing ${name}…`);
  const href = URL.createObjectURL(await (await request(link.href)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  toast(`Downloaded ${name}.`);
}

async function press(button) {
  const { post, delete: doomed, confirm: question } = button.dataset;
  if (question && !confirm(question)) return;
  button.disabled = true;
  try {
    location.href = (await send(post ? "POST" : "DELETE", post ?? doomed)).url;
  } finally {
    button.disabled = false;
  }
}

document.addEventListener("click", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && !menu.contains(event.target)) menu.open = false;
  const control = event.target.closest("[data-post], [data-delete], .menu a");
  if (!control) return;
  event.preventDefault();
  (control.href ? download(control) : press(control)).catch((error) => complain(error.message));
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && event.key === "Escape") {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// A file that misses its target would otherwise replace the page.
for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

// The cookie has the token now, so it need not stay in the address bar or the history.
const address = new URL(location);
address.searchParams.delete("token");
history.replaceState(null, "", address);
