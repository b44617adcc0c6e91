// The review queue's keys. Each presses the button that has it as its data-key, in the current row or above the list.

const decision = document.getElementById("decision");
const reasons = document.getElementById("reasons");
const rows = () => [...document.querySelectorAll(".review > li")];
const current = () => document.querySelector(".review > [data-current]");

function moveTo(row, focus = true) {
  if (!row) return;
  current()?.removeAttribute("data-current");
  row.dataset.current = "";
  if (focus) row.focus({ preventScroll: true }), row.scrollIntoView({ block: "nearest" });
}

function send(fields) {
  const where = { response: current()?.dataset.response ?? "", position: Math.max(rows().indexOf(current()), 0) };
  for (const [name, value] of Object.entries({ ...where, ...fields })) decision.elements[name].value = value;
  decision.requestSubmit();
}

function reject(reason) {
  reasons.close();
  send({ action: reasons.dataset.action, reason });
}

document.addEventListener("click", ({ target, detail }) => {
  if (detail > 1) return; // the second half of a double click would land on the next response
  const button = target.closest("button");
  if (button?.closest("#reasons") && button.value) return reject(button.value);
  moveTo(target.closest(".review > li"), false);
  const action = target.closest("#queue [data-action]")?.dataset.action;
  if (action?.startsWith("reject")) {
    reasons.dataset.action = action;
    reasons.querySelector("h2").textContent = action === "reject" ? "Why reject it?" : `Why reject all of ${current().dataset.worker}'s?`;
    reasons.showModal();
  } else if (action) send({ action, decision: button.value });
});

reasons.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  reject(event.target.querySelector("input").value);
});

document.addEventListener("focusin", ({ target }) => target.matches(".review > li:focus-visible") && moveTo(target, false));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  const step = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[event.key];
  const withKey = (part) => [...(part?.querySelectorAll("[data-key]") ?? [])].find((each) => each.dataset.key === event.key);
  let pressed = withKey(current()) ?? withKey(document.querySelector(".verdicts"));
  if (reasons.open) pressed = event.key === "0" ? reasons.querySelector("label") : reasons.querySelectorAll("button[value]")[event.key - 1];
  else if (step) {
    const next = rows()[rows().indexOf(current()) + step];
    event.preventDefault();
    moveTo(next);
    pressed = !next && step > 0 ? document.getElementById("more") : null;
  }
  if (!pressed || event.repeat || decision.matches(".htmx-request")) return;
  event.preventDefault();
  pressed.click();
});

document.addEventListener("htmx:afterSwap", () => moveTo(current()));
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => document.getElementById("unsent").removeAttribute("hidden"));
}
