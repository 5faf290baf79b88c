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

function pushSteps(steps, follows, prefix, supposed) {
  steps.forEach((step, index) => {
    const number = `${prefix}${index + 1}`;
    const label = `Step ${number}${prefix ? "" : ` of ${steps.length}`}: ${step.rule}`;
    const frame = { ...step, label, follows, supposed, marks: step.concludes };
    if (step.supposes.length) {
      const inner = [...supposed, step.supposes[0][0]];
      const opening = push({ ...frame, marks: step.supposes, because: [], supposed: inner });
      pushSteps(step.steps, opening, `${number}.`, inner);
      frame.label += ", refuted";
    }
    follows = push(frame);
  });
  return follows;
}

const help = "Each cell lists what it may still hold. Go on with Next, or with the arrow keys.";
const start = push({ label: "Start", text: [...data.opening, help].join("\n"), marks: data.known });
const last = pushSteps(data.steps, start, "", []);
if (data.ending.length) push({ label: "End", text: data.ending.join("\n"), follows: last });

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
const clues = data.clues.map(({ number, text }) =>
  Object.assign(add(byId("clues"), "li", text), { value: number }),
);
document.title = byId("title").textContent = data.title;

const position = byId("position");
position.max = frames.length - 1;

function show(index) {
  position.value = index; // The slider holds it within range.
  const frame = frames[position.value];
  const [before, after] = [states(frame.follows), states(frame)];
  const used = new Set(frame.because.map(([cell]) => cell));
  for (const [cell, chip] of chips) {
    chip.className = after.get(cell) ?? "";
    chip.classList.toggle("changed", after.get(cell) !== before.get(cell));
    chip.classList.toggle("used", used.has(cell));
    chip.classList.toggle("supposed", frame.supposed.includes(cell));
  }
  for (const clue of clues) clue.classList.toggle("used", frame.clues.includes(clue.value));
  const list = byId("clues");
  const top = list.querySelector(".used")?.offsetTop ?? list.scrollTop;
  if (top < list.scrollTop || top > list.scrollTop + list.clientHeight - 48) list.scrollTop = top;
  byId("label").textContent = frame.label;
  byId("text").textContent = frame.text;
  byId("step").classList.toggle("supposing", frame.supposed.length > 0);
  byId("back").disabled = frame === frames[0];
  byId("next").disabled = frame === frames.at(-1);
}

const move = (by) => show(position.valueAsNumber + by);
byId("back").addEventListener("click", () => move(-1));
byId("next").addEventListener("click", () => move(1));
position.addEventListener("input", () => move(0));
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1, Home: -frames.length, End: frames.length }[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  move(by);
});
show(0);
