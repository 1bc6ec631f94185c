// The mark's form. The marker types points, goes on typing for a comment, and presses Enter.

const form = document.querySelector("#mark");
const points = form.querySelector("#points");
const comment = form.querySelector("#comment");
const earlier = [...form.querySelectorAll(".earlier button")];
const answers = [...form.querySelectorAll(".answer")];
const boxesOf = (answer) => [...answer.querySelectorAll("input[name=person]")];
let hasTypedPoints = false;

function use(button) {
  hasTypedPoints = false;
  for (const other of earlier) other.setAttribute("aria-pressed", other === button);
  points.value = button?.dataset.points ?? points.defaultValue;
  comment.value = button?.dataset.comment ?? comment.defaultValue;
  points.select();
}

function step(by) {
  const at = earlier.findIndex((button) => button.ariaPressed === "true");
  use(earlier[Math.min(at + by, earlier.length - 1)]);
}

// Typed points and a first letter begin a whole new mark, so the saved comment is selected and typed over.
// Any other comment goes on after a space.
function beginComment() {
  const isSaved = comment.value === JSON.parse(form.elements.was.value).comment;
  comment.focus();
  if (isSaved && hasTypedPoints) return comment.select();
  if (/\S$/.test(comment.value)) comment.value += " ";
  comment.setSelectionRange(comment.value.length, comment.value.length);
}

function count() {
  let total = Number(form.querySelector("[name=rest]:checked")?.dataset.count ?? 0);
  for (const answer of answers) {
    const [whole, boxes] = [answer.querySelector(".whole"), boxesOf(answer)];
    const ticked = boxes.filter((box) => box.checked).length;
    if (whole) Object.assign(whole, { checked: ticked > 0, indeterminate: ticked > 0 && ticked < boxes.length });
    answer.classList.toggle("left-out", !ticked);
    total += ticked;
  }
  form.querySelector("#count").textContent = total === 1 ? "1 answer" : `${total} answers`;
}

form.addEventListener("change", ({ target }) => {
  if (target.matches(".whole")) for (const box of boxesOf(target.closest(".answer"))) box.checked = target.checked;
  count();
});
for (const only of form.querySelectorAll(".only")) {
  only.addEventListener("click", () => {
    for (const box of form.querySelectorAll("[type=checkbox]")) box.checked = only.closest(".answer").contains(box);
    count();
    points.select();
  });
}
for (const button of earlier) button.addEventListener("click", () => use(button));

points.addEventListener("input", () => {
  hasTypedPoints = true;
});
points.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const nth = event.shiftKey && !/\d/.test(event.key) && answers[Number(event.code.replace("Digit", "")) - 1];
  if (nth) nth.querySelector("[type=checkbox]").click();
  else if (event.key === "ArrowDown") step(1);
  else if (event.key === "ArrowUp") step(-1);
  else if (event.key === "Escape") use();
  else if (event.key === "+") {
    points.value = points.dataset.max;
    hasTypedPoints = true;
  } else if (/^[\p{L} `$]$/u.test(event.key) || event.key === "Dead") {
    beginComment();
    if (event.key !== " ") return;
  } else return;
  event.preventDefault();
});

const wantsToKeep = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey);
form.addEventListener("keydown", (event) => {
  if (!wantsToKeep(event)) return;
  event.preventDefault();
  if (!event.repeat) form.querySelector("#keep")?.click();
});

comment.addEventListener("keydown", (event) => {
  if (event.key === "Escape") points.select();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || wantsToKeep(event)) return;
  event.preventDefault();
  if (!event.repeat) form.requestSubmit();
});

// Where answers may deserve different points, each must have been on the screen down to its end.
const unseen = new Set(form.querySelectorAll(".must-see .end"));
const watcher = new IntersectionObserver((entries) => {
  for (const entry of entries) if (entry.isIntersecting) unseen.delete(entry.target);
});
for (const end of unseen) watcher.observe(end);

form.addEventListener("submit", (event) => {
  const next = [...unseen].find((end) => !end.closest(".left-out"));
  if (!next) return;
  event.preventDefault();
  const distance = next.getBoundingClientRect().top - innerHeight / 2;
  scrollBy(0, Math.max(-innerHeight * 0.8, Math.min(distance, innerHeight * 0.8)));
  form.querySelector("#unseen").textContent =
    `Not saved yet: there was more to see. Press ${event.submitter?.id === "keep" ? "Ctrl " : ""}Enter again.`;
});

count();
points.focus({ preventScroll: true });
points.select();
document.querySelector(".groups li [aria-current]")?.scrollIntoView({ block: "nearest" });
