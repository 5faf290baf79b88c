"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const size = data.houses.length;

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

// A frame is one screen. Its grid is that of the frame it `follows`, with its own `marks` added.
// A supposition has a frame to open it, one for each of its steps, and one to close it.
const frames = [];

function push(frame) {
  frames.push({ marks: [], because: [], clues: [], supposed: [], ...frame });
  return frames.at(-1);
}

// An item of the list of steps, which links to a frame.
function listed(list, frame, number = "") {
  frame.link = add(add(list, "li"), "a", frame.text);
  frame.link.href = `#${frame.name}`;
  frame.link.dataset.number = number;
  return frame;
}

function pushSteps(steps, follows, prefix, supposed, list) {
  steps.forEach((step, index) => {
    const number = `${prefix}${index + 1}`;
    const label = `Step ${number}${prefix ? "" : ` of ${steps.length}`}: ${step.rule}`;
    const frame = { ...step, name: `step-${number}`, label, follows, supposed, marks: step.concludes };
    if (!step.supposes.length) {
      follows = listed(list, push(frame), `${number}.`);
      return;
    }
    const inner = [...supposed, step.supposes[0][0]];
    const opening = push({ ...frame, marks: step.supposes, because: [], supposed: inner });
    const { link } = listed(list, opening, `${number}.`);
    pushSteps(step.steps, opening, `${number}.`, inner, add(link.parentNode, "ol"));
    follows = push({ ...frame, name: `${frame.name}-refuted`, label: `${label}, refuted`, link });
  });
  return follows;
}

const help = "Each cell lists what it may still hold. Go on with Next, or with the arrow keys.";
const start = push({ name: "start", label: "Start", text: data.opening.join("\n"), marks: data.known });
if (start.text) listed(byId("steps"), start);
start.text = [...data.opening, help].join("\n");
const last = pushSteps(data.steps, start, "", [], byId("steps"));
if (data.ending.length) {
  const text = data.ending.join("\n");
  listed(byId("steps"), push({ name: "end", label: "End", text, follows: last }));
}

// A placed value has no other house, and its house has no other value of that category.
function rivals(cell) {
  const house = cell % size;
  const category = cell - (cell % size ** 2);
  return data.houses
    .flatMap((_, i) => [cell - house + i, category + i * size + house])
    .filter((rival) => rival !== cell);
}

function states(frame) {
  const state = new Map();
  for (; frame; frame = frame.follows) {
    for (const [cell, holds] of frame.marks) {
      state.set(cell, holds ? "placed" : "struck");
      if (holds) rivals(cell).forEach((rival) => state.set(rival, "struck"));
    }
  }
  return state;
}

const chips = new Map();
byId("grid").style.setProperty("--houses", size);
const header = add(add(byId("grid"), "thead"), "tr");
for (const house of ["", ...data.houses]) add(header, "th", house).scope = "col";
const body = add(byId("grid"), "tbody");
data.categories.forEach(({ name, values, hidden }, category) => {
  if (hidden) return;
  const row = add(body, "tr");
  add(row, "th", name).scope = "row";
  data.houses.forEach((_, house) => {
    const cell = add(row, "td");
    values.forEach((value, i) => {
      chips.set((category * size + i) * size + house, add(cell, "span", value));
    });
  });
});
const clues = data.clues.map(({ number, text }) => {
  const item = Object.assign(add(byId("clues"), "li", text), { value: number });
  item.dataset.number = `${number}.`;
  item.classList.toggle("clash", data.conflict.includes(number));
  return item;
});

const position = byId("position");
position.max = frames.length - 1;

function draw(frame) {
  const [before, after] = [states(frame.follows), states(frame)];
  const used = new Set(frame.because.map(([cell]) => cell));
  for (const [cell, chip] of chips) {
    chip.className = after.get(cell) ?? "";
    chip.classList.toggle("changed", after.get(cell) !== before.get(cell));
    chip.classList.toggle("used", used.has(cell));
    chip.classList.toggle("supposed", frame.supposed.includes(cell));
  }
  for (const clue of clues) clue.classList.toggle("used", frame.clues.includes(clue.value));
  // A step quotes a clue only the first time, and the list of clues may be off the screen.
  const unquoted = data.clues.filter(
    ({ number, text }) => frame.clues.includes(number) && !frame.text.includes(text.slice(0, -1)),
  );
  byId("quoted").textContent = frame.supposes?.length
    ? ""
    : unquoted.map(({ number, text }) => `Clue ${number}: ${text}`).join("\n");
  byId("label").textContent = frame.label;
  byId("text").textContent = frame.text;
  byId("step").classList.toggle("supposing", frame.supposed.length > 0);
  position.setAttribute("aria-valuetext", frame.label);
  // A button that was disabled outright would lose the focus.
  byId("back").setAttribute("aria-disabled", frame === frames[0]);
  byId("next").setAttribute("aria-disabled", frame === frames.at(-1));
  byId("steps").querySelector("[aria-current]")?.removeAttribute("aria-current");
  frame.link?.setAttribute("aria-current", "step");
}

// Scroll a box, and not the page, until these show. If they do not all fit, the last one does.
function reveal(box, elements, inset = { top: 0, left: 0 }) {
  for (const element of elements) {
    const [inner, outer] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
    box.scrollTop += Math.max(0, inner.bottom + 2 - outer.top - box.clientHeight);
    box.scrollLeft += Math.max(0, inner.right + 2 - outer.left - box.clientWidth);
    const moved = element.getBoundingClientRect();
    box.scrollTop -= Math.max(0, outer.top + inset.top - moved.top);
    box.scrollLeft -= Math.max(0, outer.left + inset.left - moved.left);
  }
}

function revealChanges(frame) {
  const board = byId("board");
  const changed = [...board.querySelectorAll(".changed")];
  const inset = { top: header.offsetHeight, left: header.cells[0].offsetWidth };
  board.classList.remove("crowded");
  if (!changed.length || frame === start) return;
  const span = changed.at(-1).getBoundingClientRect().bottom - changed[0].getBoundingClientRect().top;
  board.classList.toggle("crowded", span > board.clientHeight - inset.top);
  const concluded = frame.marks.map(([cell]) => chips.get(cell)).filter(Boolean);
  reveal(board, [...changed, ...concluded.reverse()], inset);
}

function show(index) {
  position.value = index; // The slider holds it within range.
  const frame = frames[position.value];
  draw(frame);
  revealChanges(frame);
  reveal(byId("clues"), byId("clues").querySelectorAll(".used"));
  if (frame.link) reveal(byId("steps"), [frame.link]);
  if (frame !== start) byId("stage").scrollIntoView({ block: "nearest" });
}

// The address names the frame, so that it can be shared, and Back and Forward retrace the steps.
const addressed = () => Math.max(0, frames.findIndex(({ name }) => `#${name}` === location.hash));

function record() {
  const isNew = position.valueAsNumber !== addressed();
  // A page within a notebook has no address of its own.
  if (isNew && location.protocol !== "about:") {
    history.pushState(null, "", `#${frames[position.value].name}`);
  }
}

function go(index) {
  show(index);
  record();
}

byId("back").addEventListener("click", () => go(position.valueAsNumber - 1));
byId("next").addEventListener("click", () => go(position.valueAsNumber + 1));
byId("steps").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(frames.findIndex((frame) => frame.link === link));
});
position.addEventListener("input", () => show(position.valueAsNumber));
position.addEventListener("change", record);
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1, Home: -frames.length, End: frames.length }[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  (event.repeat ? show : go)(position.valueAsNumber + by);
});
document.addEventListener("keyup", record);
history.scrollRestoration = "manual";
for (const type of ["hashchange", "pageshow"]) addEventListener(type, () => show(addressed()));
show(addressed());
