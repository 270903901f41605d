"use strict";

// Names and messages are untrusted input, so they are only assigned as text, never as HTML.
const getElement = (id) => document.getElementById(id);
const report = JSON.parse(getElement("data").textContent);
const verdictOrder = ["error", "fail", "missing", "inconclusive", "pass", "rendered"];
const getVerdictRank = (result) => verdictOrder.indexOf(result.verdict);
const cases = report.cases.sort((a, b) => getVerdictRank(a) - getVerdictRank(b));
const panels = ["expected", "actual", "heat"];
const zoomWindowSize = 25;
const state = { caseIndex: 0, frameIndex: 0, timer: null, pointer: null };

const formatTitle = (result) => (result.submission ? `${result.submission} / ${result.name}` : result.name);
const getCurrentFrames = () => cases[state.caseIndex].frames;

function createTextElement(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function createBadge(verdict, text = verdict) {
  return createTextElement("span", text, `badge ${verdict}`);
}

function formatScore(submission) {
  const submissionCases = cases.filter((result) => result.submission === submission);
  const sumField = (key) => Number(submissionCases.reduce((sum, result) => sum + result[key], 0).toFixed(6));
  return `${submission} has ${sumField("points")} of ${sumField("out_of")} points in total`;
}

function showSummary() {
  document.title = getElement("title").textContent = report.title;
  for (const verdict of verdictOrder) {
    const count = cases.filter((result) => result.verdict === verdict).length;
    if (count > 0) getElement("totals").append(createBadge(verdict, `${count} ${verdict}`));
  }
  getElement("notices").append(...report.notices.map((notice) => createTextElement("p", notice)));
  cases.forEach((result, index) => {
    const row = getElement("cases").appendChild(createTextElement("li", formatTitle(result)));
    row.title = formatTitle(result);
    row.prepend(createBadge(result.verdict));
    row.onclick = () => showCase(index);
  });
}

function showCase(index) {
  pausePlayback();
  const rows = getElement("cases").children;
  rows[state.caseIndex].classList.remove("selected");
  state.caseIndex = index;
  state.pointer = null;
  rows[index].classList.add("selected");
  rows[index].scrollIntoView({ block: "nearest" });
  const result = cases[index];
  getElement("heading").replaceChildren(createBadge(result.verdict), formatTitle(result));
  getElement("score").textContent = result.submission ? formatScore(result.submission) : "";
  getElement("case-note").textContent = result.frames.length > 1 ? result.note : "";
  getElement("player").hidden = result.frames.length < 2;
  getElement("frame-slider").max = result.frames.length - 1;
  showFrame(Math.max(0, result.frames.findIndex((frame) => frame.verdict === result.verdict)));
}

function stepCase(direction) {
  const rows = getElement("cases").children;
  let index = state.caseIndex + direction;
  while (rows[index]?.hidden) index += direction;
  if (rows[index]) showCase(index);
}

function setImageSource(id, source) {
  if (source) getElement(id).src = source;
  else getElement(id).removeAttribute("src");
}

function showFrame(frameIndex) {
  const count = getCurrentFrames().length;
  state.frameIndex = count > 0 ? (frameIndex + count) % count : 0;
  const frame = getCurrentFrames()[state.frameIndex] ?? {};
  const imagePaths = frame.pictures ?? {};
  getElement("note").textContent =
    count > 1 ? `${frame.label}: ${frame.note || frame.verdict}` : cases[state.caseIndex].note;
  getElement("frame-slider").value = state.frameIndex;
  getElement("position").textContent = `${state.frameIndex + 1} of ${count}`;
  for (const panel of panels) {
    setImageSource(panel, imagePaths[panel]);
    getElement(panel).parentElement.hidden = panel === "heat" ? !imagePaths.expected || !imagePaths.actual : !imagePaths[panel];
  }
  setImageSource("wipe-under", imagePaths.actual);
  setImageSource("wipe-over", imagePaths.expected);
  getElement("wipe-box").hidden = !imagePaths.expected || !imagePaths.actual;
  getElement("zoom-box").hidden = !frame.pictures;
  drawPlot();
  drawZoom();
}

function drawPlot() {
  getElement("plot-box").hidden = cases[state.caseIndex].verdict === "rendered";
  const canvas = getElement("plot");
  canvas.width = canvas.clientWidth;
  const context = canvas.getContext("2d");
  const maxDifferingPixelCount = getCurrentFrames().reduce((maximum, frame) => Math.max(maximum, frame.differing_pixels), 0);
  const width = canvas.width / getCurrentFrames().length;
  const style = getComputedStyle(document.body);
  const colors = verdictOrder.map((verdict) => style.getPropertyValue(`--${verdict}`));
  getCurrentFrames().forEach((frame, index) => {
    const isUncompared = frame.differing_pixels === 0 && getVerdictRank(frame) <= verdictOrder.indexOf("missing");
    const height = 2 + (canvas.height - 4) * (isUncompared ? 1 : frame.differing_pixels / Math.max(maxDifferingPixelCount, 1));
    context.fillStyle = colors[getVerdictRank(frame)];
    context.fillRect(index * width, canvas.height - height, Math.max(1, width * 0.9), height);
  });
  context.fillStyle = "#fff";
  context.fillRect((state.frameIndex + 0.45) * width - 1, 0, 2, canvas.height);
  getElement("plot-caption").textContent = `Differing pixels by frame; the maximum is ${maxDifferingPixelCount}`;
}

// Returns the pixel under the pointer or, before any pointer event, that of the maximum difference.
function getZoomCenter(image) {
  const maxDifferencePosition = getCurrentFrames()[state.frameIndex]?.largest_difference_at;
  if (maxDifferencePosition && !state.pointer) return maxDifferencePosition;
  const { x, y } = state.pointer ?? { x: 0.5, y: 0.5 };
  return [Math.floor(x * image.naturalWidth), Math.floor(y * image.naturalHeight)];
}

function drawZoom() {
  const loadedImages = panels.map(getElement).filter((image) => image.hasAttribute("src") && image.naturalWidth > 0);
  [...getElement("magnifiers").children].forEach((canvas, index) => {
    const image = loadedImages[index];
    canvas.hidden = !image;
    if (!image) return;
    const [x, y] = getZoomCenter(image);
    const radius = (zoomWindowSize - 1) / 2;
    const cellSize = canvas.width / zoomWindowSize;
    const context = canvas.getContext("2d");
    context.imageSmoothingEnabled = false;
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.drawImage(image, x - radius, y - radius, zoomWindowSize, zoomWindowSize, 0, 0, canvas.width, canvas.height);
    context.strokeStyle = "#0ff";
    context.strokeRect(radius * cellSize, radius * cellSize, cellSize, cellSize);
    getElement("zoom-caption").textContent = `Pixels around ${x}, ${y}; point at an image to move`;
  });
}

// Returns the pointer position within the event target, in [0, 1) on each axis.
function getNormalizedPointerPosition(event) {
  const box = event.currentTarget.getBoundingClientRect();
  const normalizeOffset = (offset, size) => Math.min(Math.max(offset / size, 0), 0.9999);
  return { x: normalizeOffset(event.clientX - box.left, box.width), y: normalizeOffset(event.clientY - box.top, box.height) };
}

function pausePlayback() {
  clearInterval(state.timer);
  state.timer = null;
  getElement("play").textContent = "Play";
}

function togglePlayback() {
  if (state.timer !== null) return pausePlayback();
  getElement("play").textContent = "Pause";
  state.timer = setInterval(() => {
    if (panels.every((panel) => getElement(panel).complete)) showFrame(state.frameIndex + 1);
  }, 1000 / 30);
}

function goToFrame(frameIndex) {
  pausePlayback();
  showFrame(frameIndex);
}

function applyWipe() {
  getElement("wipe-over").style.clipPath = `inset(0 ${100 - getElement("wipe").value}% 0 0)`;
}

function applyFilter() {
  const tokens = getElement("filter").value.toLowerCase().split(/\s+/);
  [...getElement("cases").children].forEach((row, index) => {
    const text = `${cases[index].verdict} ${formatTitle(cases[index])}`.toLowerCase();
    row.hidden = !tokens.every((token) => text.includes(token));
  });
}

const keyBindings = {
  " ": togglePlayback,
  ArrowLeft: () => goToFrame(state.frameIndex - 1),
  ArrowRight: () => goToFrame(state.frameIndex + 1),
  ArrowUp: () => stepCase(-1),
  ArrowDown: () => stepCase(1),
};

document.onkeydown = (event) => {
  if (!keyBindings[event.key] || event.target === getElement("filter") || event.target === getElement("wipe")) return;
  event.preventDefault();
  document.activeElement.blur();
  keyBindings[event.key]();
};
for (const image of document.querySelectorAll("img")) {
  image.onload = drawZoom;
  image.onpointermove = (event) => {
    state.pointer = getNormalizedPointerPosition(event);
    drawZoom();
  };
}
getElement("play").onclick = togglePlayback;
getElement("previous-frame").onclick = keyBindings.ArrowLeft;
getElement("next-frame").onclick = keyBindings.ArrowRight;
getElement("frame-slider").oninput = () => goToFrame(Number(getElement("frame-slider").value));
getElement("plot").onclick = (event) => goToFrame(Math.floor(getNormalizedPointerPosition(event).x * getCurrentFrames().length));
getElement("wipe").oninput = applyWipe;
getElement("filter").oninput = applyFilter;
window.onresize = drawPlot;

showSummary();
applyWipe();
if (cases.length > 0) showCase(0);
