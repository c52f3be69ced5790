// What anywidget loads. A model makes the link, and a view of it is one more player.
import { Link } from "./link.js";
import { Player } from "./player.js";

const TAG = "edukmeans-player";
if (!customElements.get(TAG)) customElements.define(TAG, Player);

export default {
  initialize({ model }) {
    const link = new Link(model);
    if (document.querySelector(".jp-Notebook")) link.ask({ ask: "drop_bridge" });
    return () => link.close();
  },
  render({ model, el }) {
    const player = document.createElement(TAG);
    player.dataset.key = model.get("key");
    el.append(player);
  },
};
