// Shows the playground's picture, and turns clicks and drags into center positions.
// Positions are fractions of the picture, from its bottom left corner.
function render({ model, el }) {
  const img = Object.assign(document.createElement("img"), { className: "ek-pad", draggable: false });
  el.append(img);
  const show = () => {
    URL.revokeObjectURL(img.src);
    img.src = URL.createObjectURL(new Blob([model.get("jpeg")], { type: "image/jpeg" }));
    img.alt = model.get("alt");
  };
  model.on("change:jpeg", show);
  show();

  let held = null;
  const position = (event) => {
    const box = img.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
  };
  const move = (event) => {
    if (held === null) return;
    const spots = [...model.get("spots")];
    spots[held] = position(event);
    model.set("spots", spots);
    model.save_changes();
  };
  img.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const [x, y] = position(event);
    const gaps = model.get("spots").map(([a, b]) => Math.hypot(a - x, b - y));
    const nearest = Math.min(...gaps);
    const adding = gaps.length < model.get("k") && nearest > 0.03;
    held = adding ? gaps.length : gaps.indexOf(nearest);
    img.setPointerCapture(event.pointerId); // the release arrives even outside the picture
    move(event);
  });
  img.addEventListener("pointermove", move);
  img.addEventListener("lostpointercapture", () => (held = null));
}
export default { render };
