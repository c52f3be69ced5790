const get = (id) => document.getElementById(id);
const slides = [...get("stage").children];
const fillsPage = get("deck").parentElement === document.body;
let at = 0;
let timer = null;

function show(index) {
  at = Math.max(0, Math.min(slides.length - 1, index));
  slides.forEach((slide, n) => (slide.hidden = n !== at));
  get("slider").value = at;
  get("place").textContent = `${at + 1} / ${slides.length}`;
  if (at === slides.length - 1) play(false);
}
function play(on) {
  clearInterval(timer);
  timer = on ? setInterval(() => show(at + 1), 1600) : null;
  get("play").textContent = get("play").dataset[on ? "pause" : "play"];
}
function go(index) {
  play(false);
  show(index);
}
const actions = {
  back: () => go(at - 1),
  next: () => go(at + 1),
  play: () => {
    if (at === slides.length - 1) show(0);
    play(!timer);
  },
  full: () => (document.fullscreenElement ? document.exitFullscreen() : get("deck").requestFullscreen()),
};
for (const [id, action] of Object.entries(actions)) get(id).onclick = action;
get("slider").oninput = (event) => go(Number(event.target.value));

const sideways = { ArrowLeft: actions.back, ArrowRight: actions.next, p: actions.play, f: actions.full };
// Clickers send Page Up and Page Down. Inside a longer page, these keys are left to scroll it.
const scrolling = {
  PageUp: actions.back, ArrowUp: actions.back, PageDown: actions.next, ArrowDown: actions.next,
  " ": actions.next, Home: () => go(0), End: () => go(Infinity),
};
document.addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = sideways[key] ?? ((fillsPage || document.fullscreenElement) && scrolling[key]);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
show(0);
