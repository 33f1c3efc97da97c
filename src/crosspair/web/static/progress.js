// Follows a running job, and shows its result when it ends.
import { send } from "./common.js";

const stage = document.getElementById("stage");
const bar = document.querySelector("progress");

async function follow(pause) {
  try {
    const job = await send("GET", `${location.pathname}/progress`);
    if (!job.busy) return location.reload();
    if (stage.textContent !== job.stage) stage.textContent = job.stage;
    if (job.total > 1) Object.assign(bar, { max: job.total, value: job.done });
    else bar.removeAttribute("value");
  } catch (error) {
    stage.textContent = error.answer ? error.message : "The workbench does not answer. Is it still running?";
  }
  setTimeout(follow, pause, Math.min(pause * 1.05, 500));
}

follow(40);
