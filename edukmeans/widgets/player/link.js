// The way from a player to its Python object. Everything but `ask` works without one.

const PATIENCE = 2500; // milliseconds

export const links = (globalThis.edukmeansLinks ??= new Map());
export const announce = () => window.dispatchEvent(new Event("edukmeans-link"));

export async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

export class Link {
  constructor(model) {
    Object.assign(this, { model, waiting: new Map(), closed: false });
    model.on("msg:custom", ({ ticket, answer }) => this.waiting.get(ticket)?.(answer));
    for (const event of ["change:show", "change:frame"]) model.on(event, announce);
    for (const event of ["comm_live_update", "comm:close"]) model.on(event, () => this.close());
    links.set(model.get("key"), this);
    announce();
  }

  close() {
    this.closed = true;
    if (links.get(this.model.get("key")) === this) links.delete(this.model.get("key"));
    for (const resolve of this.waiting.values()) resolve(null);
    announce();
  }

  /** Python's answer, or null if it has gone. `late` is called if it keeps us waiting. */
  async ask(request, late = () => {}) {
    if (this.closed) return null;
    const [ticket, timer] = [Math.random(), setTimeout(late, PATIENCE)];
    const answer = await new Promise((resolve) => {
      this.waiting.set(ticket, resolve);
      this.tell(() => this.model.send({ ...request, ticket }));
    });
    clearTimeout(timer);
    this.waiting.delete(ticket);
    return answer && unpack(answer);
  }

  setFrame(frame) {
    this.tell(() => {
      this.model.set("frame", frame);
      this.model.save_changes();
    });
  }

  tell(send) {
    try {
      send();
    } catch {
      this.close(); // the kernel has gone
    }
  }
}
