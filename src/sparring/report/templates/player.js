"use strict";
// Plays the clips that clips.py draws. Text from recordings reaches the page only as text.
(() => {
const BODY = 20;
const [ATTACKING, BLOCKING, DIZZY, DAMAGED, INVULNERABLE] = [1, 2, 3, 4, 5];
const TRACKS = ["x", "y", "shotX", "shotY", "word", "stance", "facing", "health"];
const [LEFT, RIGHT, UP, DOWN, FIRST_BUTTON] = [1, 2, 4, 8, 16];
const get = (id) => document.getElementById(id);

async function tracksOf(clip) {
  const packed = Uint8Array.from(atob(clip.tracks), (letter) => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const values = new Int32Array(await new Response(stream).arrayBuffer());
  for (let at = 0; at < values.length; at++) if (at % clip.length) values[at] += values[at - 1];
  return Array.from({ length: values.length / clip.length }, (_, at) =>
    values.subarray(at * clip.length, (at + 1) * clip.length));
}

function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

// One frame of a clip, on a canvas.
class Picture {
  constructor(canvas, clip, sides, frame) {
    Object.assign(this, { clip, sides, frame, pen: canvas.getContext("2d") });
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [this.width * devicePixelRatio, this.height * devicePixelRatio];
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    this.colour = (name) => style.getPropertyValue(`--${name}`);
    this.aim();
  }

  // A mean over the moments around this one glides, and still never loses a fighter.
  aim() {
    const reach = Math.round(this.clip.rate / 4), box = [0, 0, 0, 0];
    for (let near = this.frame - reach; near <= this.frame + reach; near++) {
      const middle = Math.min(Math.max(near, 0), this.clip.length - 1);
      const [xs, ys] = ["x", "y"].map((axis) =>
        this.sides.flatMap((side) => [...side[axis].subarray(Math.max(middle - reach, 0), middle + reach + 1)]));
      [Math.min(...xs), Math.max(...xs), Math.min(...ys) - BODY, Math.max(...ys) + 1.5 * BODY]
        .forEach((edge, at) => (box[at] += edge / (2 * reach + 1)));
    }
    const [left, right, bottom, top] = box;
    const scale = Math.min(
      this.width / Math.max(right - left + 4 * BODY, 11 * BODY), this.height / (top - bottom + 3 * BODY));
    this.size = scale * BODY;
    this.x = (x) => this.width / 2 + scale * (x - (left + right) / 2);
    this.y = (y) => this.height / 2 - scale * (y - (bottom + top) / 2);
  }

  line(width, ...points) {
    this.pen.lineWidth = width;
    this.pen.beginPath();
    for (const [x, y] of points) this.pen.lineTo(x, y);
    this.pen.stroke();
  }

  disc(x, y, radius) {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  draw(isMarked) {
    const { pen, frame } = this;
    pen.lineCap = pen.lineJoin = "round";
    [pen.strokeStyle, pen.fillStyle] = [this.colour("soft"), this.colour("line")];
    this.clip.stage.forEach(([left, right, y], at) => {
      if (!at) pen.fillRect(this.x(left), this.y(y), this.x(right) - this.x(left), 1.2 * this.size);
      this.line(2, [this.x(left), this.y(y)], [this.x(right), this.y(y)]);
    });
    if (isMarked) {
      pen.fillStyle = this.colour("glow");
      this.disc(this.x(this.sides[0].x[frame]), this.y(this.sides[0].y[frame]) - this.size / 2, this.size);
    }
    for (const at of [1, 0]) {
      const side = this.sides[at];
      if (side.stance[frame] < 0) continue;
      pen.fillStyle = pen.strokeStyle = this.colour(at ? "other" : "own");
      this.fighter(side);
      const word = this.clip.words[side.word[frame]]; // Melee's entry and respawn count as dead too
      if (word !== "dead") this.label(word, this.x(side.x[frame]), this.y(side.y[frame]) + (at ? 18 : -this.size - 9));
    }
  }

  fighter(side) {
    const { pen, frame, size } = this, [stance, facing] = [side.stance[frame], side.facing[frame]];
    const first = Math.max(frame - this.clip.rate / 2, 0) | 0;
    pen.globalAlpha = 0.25;
    this.line(2, ...Array.from(side.x.subarray(first, frame + 1), (x, at) => [this.x(x), this.y(side.y[first + at]) - size / 2]));
    pen.globalAlpha = 1;
    if (side.shotX[frame] || side.shotY[frame]) this.disc(this.x(side.shotX[frame]), this.y(side.shotY[frame]), size / 8);
    pen.save();
    pen.translate(this.x(side.x[frame]), this.y(side.y[frame]) - size / 2);
    pen.scale(size * (facing || 1), size);
    if (stance === BLOCKING) {
      pen.globalAlpha = 0.22;
      this.disc(0, 0, 0.68);
    }
    if (stance === DIZZY) pen.translate(0, 0.25);
    pen.rotate({ [DAMAGED]: -0.6, [DIZZY]: -1.25 }[stance] ?? 0);
    pen.globalAlpha = stance === INVULNERABLE ? 0.45 : 1;
    this.line(0.26, [0, -0.08], [0, 0.37]);
    this.disc(0.02, -0.36, 0.16);
    if (facing) this.line(0.09, [0, -0.05], stance === ATTACKING ? [0.55, -0.1] : [0.24, 0.06]);
    pen.restore();
  }

  label(word, x, y) {
    const { pen } = this;
    [pen.font, pen.textAlign] = ["600 14px system-ui, sans-serif", "center"];
    const half = pen.measureText(word).width / 2 + 4, within = Math.min(Math.max(x, half), this.width - half);
    [pen.strokeStyle, pen.lineWidth] = [this.colour("page"), 4]; // legible over a platform
    pen.strokeText(word, within, y);
    pen.fillText(word, within, y);
  }
}

// The parts of the player's controller, each with a function that shows it on a frame.
function controller(pad, [bits, ...axes]) {
  const parts = [], axis = (name) => axes[pad.axes.indexOf(name)];
  const stick = (title, tilt) => {
    const gate = Object.assign(element("span", "stick"), { title });
    const knob = gate.appendChild(element("i", ""));
    parts.push([gate, (frame) => (knob.style.translate = tilt(frame).map((way, at) => `${(at ? -11 : 11) * way}px`).join(" "))]);
  };
  const button = (name, isDown) => {
    const key = element("span", "key", name.replaceAll("_", " "));
    parts.push([key, (frame) => key.classList.toggle("down", Boolean(isDown(frame)))]);
  };
  const sticks = pad.axes.filter((name) => name.endsWith("_x")).map((name) => name.slice(0, -2)).reverse();
  const way = (frame, plus, minus) => Boolean(bits[frame] & plus) - Boolean(bits[frame] & minus);
  if (!sticks.length) stick("stick", (frame) => [way(frame, RIGHT, LEFT), way(frame, UP, DOWN)]);
  for (const name of sticks) {
    stick(name.replaceAll("_", " "), (frame) => ["x", "y"].map((end) => (axis(`${name}_${end}`)?.[frame] ?? 0) / pad.steps));
  }
  pad.buttons.forEach((name, at) => button(name, (frame) => bits[frame] & (FIRST_BUTTON << at)));
  for (const name of pad.axes.filter((each) => !sticks.includes(each.slice(0, -2)))) {
    button(name, (frame) => axis(name)[frame] > pad.steps / 4);
  }
  return parts;
}

// With `data-src`, it fetches a clip as it joins the page.
class ClipPlayer extends HTMLElement {
  connectedCallback() {
    this.replaceChildren(get("clip-player").content.cloneNode(true));
    this.find = (name) => this.querySelector(`.${name}`);
    this.speed = 1;
    this.find("toggle").onclick = () => this.play(!this.playing);
    this.find("back").onclick = () => this.seek(this.frame - 1);
    this.find("forth").onclick = () => this.seek(this.frame + 1);
    this.find("scrub").oninput = (event) => this.seek(Number(event.target.value));
    this.find("speed").onclick = (event) => {
      this.speed = this.speed < 1 ? 1 : 0.5;
      event.target.textContent = this.speed < 1 ? "Full speed" : "½ speed";
    };
    (this.closest("dialog") ?? this).onkeydown = (event) => this.press(event);
    new ResizeObserver(() => this.draw()).observe(this.find("view"));
    if (this.dataset.src) this.show(fetched(this.dataset.src), false);
  }

  press(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && !event.altKey) this.seek(this.frame + step);
    else if (event.key === " " && !event.target.closest("button")) this.play(!this.playing);
    else return;
    event.preventDefault();
  }

  async show(coming, plays) {
    this.coming = coming;
    const clip = await coming, tracks = await tracksOf(clip);
    if (this.coming !== coming) return;
    this.clip = clip;
    this.sides = [0, 1].map((side) => Object.fromEntries(TRACKS.map((name, at) => [name, tracks[side * TRACKS.length + at]])));
    this.inputs = clip.pad ? controller(clip.pad, tracks.slice(2 * TRACKS.length)) : [];
    this.find("pad").replaceChildren(...this.inputs.map(([part]) => part));
    clip.names.forEach((name, at) => (this.find(`name${at}`).textContent = name));
    const events = clip.events ?? [{ at: clip.mark, side: 0, kind: "moment" }];
    this.find("marks").replaceChildren(...events.map((event) => this.mark(event)));
    this.find("scrub").max = clip.length - 1;
    this.time = 0;
    this.play(plays);
  }

  mark({ at, side, kind, label }) {
    const mark = element("button", `${kind} side${side}`);
    mark.title = mark.ariaLabel = label ? `${this.clip.names[side]} ${label}` : "The moment itself";
    mark.style.left = `${(100 * at) / Math.max(this.clip.length - 1, 1)}%`;
    const lead = { moment: 0, opening: 1, death: 3 }[kind] * this.clip.rate;
    mark.onclick = () => this.seek(at - lead, lead > 0);
    return mark;
  }

  get frame() {
    return Math.min(Math.floor(this.time), this.clip?.length - 1);
  }

  seek(frame, plays = false) {
    if (!this.clip) return;
    this.time = Math.min(Math.max(frame, 0), this.clip.length - 1);
    this.play(plays);
  }

  play(wanted) {
    this.playing = wanted && Boolean(this.clip);
    this.find("toggle").textContent = this.playing ? "Pause" : "Play";
    cancelAnimationFrame(this.request);
    this.tick((this.lastTick = performance.now()));
  }

  tick(now) {
    if (this.playing && this.offsetParent) {
      this.time += (Math.max(now - this.lastTick, 0) / 1000) * this.clip.rate * this.speed;
      this.lastTick = now;
      if (this.time > this.clip.length + this.clip.rate / 2) this.time = 0; // rest, then repeat
      this.request = requestAnimationFrame((later) => this.tick(later));
    }
    this.draw();
  }

  draw() {
    const { clip, frame } = this;
    if (!clip) return;
    const since = frame - clip.mark, isMarked = clip.mark !== null && since >= 0 && since < clip.rate / 2;
    new Picture(this.find("view"), clip, this.sides, frame).draw(isMarked);
    this.find("now").hidden = !isMarked;
    this.sides.forEach((side, at) => (this.find(`health${at}`).textContent = side.health[frame] + clip.unit));
    for (const [, show] of this.inputs) show(frame);
    this.find("scrub").value = frame;
    this.find("count").textContent = `frame ${since > 0 && clip.mark !== null ? "+" : ""}${since}`;
  }
}
customElements.define("clip-player", ClipPlayer);

async function fetched(address) {
  return (await fetch(address)).json();
}

const parsed = new WeakMap();
let opener, wasOpenedByThisClick;

function open(button) {
  const dialog = get("player"), source = get("replays");
  if (!parsed.has(source)) parsed.set(source, JSON.parse(source.textContent).clips);
  opener = button;
  get("caption").textContent = button.title;
  get("where").textContent = button.dataset.where ?? "";
  get("next").hidden = clipsBeside(button).length < 2;
  if (!dialog.open) {
    history.pushState({ clip: true }, ""); // so that Back closes the clip, and not the page
    dialog.onclose = () => dialog.open || (history.state?.clip && history.back());
    dialog.showModal();
    dialog.querySelector(".toggle").focus();
  }
  const clip = button.dataset.src ? fetched(button.dataset.src) : parsed.get(source)[button.dataset.clip];
  dialog.querySelector("clip-player").show(clip, true);
}

function clipsBeside(button) {
  return [...(button.closest("[data-group]")?.querySelectorAll("button.watch") ?? [])];
}

addEventListener("popstate", () => history.state?.clip || get("player")?.close());
document.addEventListener("click", (event) => {
  // The second click of a double click lands on whatever the first one opened.
  if (event.detail > 1 && wasOpenedByThisClick) {
    event.preventDefault();
    return event.stopPropagation();
  }
  const button = event.target.closest("button[data-clip], button[data-src]");
  wasOpenedByThisClick = Boolean(button);
  if (button) open(button);
  else if (event.target.id === "player") event.target.close();
  else if (event.target.id === "next") {
    const others = clipsBeside(opener), isSame = (other) => other.dataset.clip === opener.dataset.clip;
    open(others[(others.findIndex(isSame) + 1) % others.length]);
  }
}, true);
})();
