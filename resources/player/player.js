"use strict";
(() => {
  const ICONS = {
    Start: "M1 1h2v12H1zM13 1v12L4 7z",
    Back: "M11 1v12L2 7zM12 1h1v12h-1z",
    Play: "M2 0v14l11-7z",
    Pause: "M2 1h4v12H2zM8 1h4v12H8z",
    Forward: "M3 1v12l9-6zM1 1h1v12H1z",
    End: "M11 1h2v12h-2zM1 1v12l9-6z",
  };
  const COLOURS = ["#3558d4", "#1b2233"];
  const HELD_OUT = "#d55e00";
  const LEFT = 58; // pixels for the curve's axis labels
  const players = [];

  // Children that are strings become text, never markup.
  function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  function shape(tag, attributes = {}, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  function name(button, title) {
    button.title = title;
    button.setAttribute("aria-label", title);
    button.replaceChildren(shape("svg", { viewBox: "0 0 14 14" }, shape("path", { d: ICONS[title] })));
    return button;
  }

  async function unpack(text) {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }

  const figure = (value) => String(Number(value.toPrecision(4))).replace("-", "−");
  const whole = (value) => value.toLocaleString("en");

  function account(side, heading) {
    const lines = (side.pseudocode ?? []).map((text, k) =>
      make("li", { className: k === side.line ? "active" : "" }, text));
    const variables = (side.variables ?? []).map((cells) =>
      make("tr", {}, ...cells.map((cell) => make("td", {}, cell))));
    return [
      make("h2", {}, heading + side.title),
      make("p", { className: "scores" }, side.scores ?? ""),
      ...(side.notes ?? []).map((note) => make("p", { className: "note" }, note)),
      make("p", {}, side.text),
      make("ol", { className: side.variables ? "code" : "" }, ...lines),
      ...(side.working ?? []).map((pieces) =>
        make("div", { className: "working" }, ...pieces.map((html) => make("span", { innerHTML: html })))),
      make("table", {}, ...variables),
      side.printed ? make("pre", {}, side.printed) : "",
    ];
  }

  class Player {
    constructor(root, run) {
      Object.assign(this, { root, run, place: 0, timer: null });
      this.last = run.steps.length - 1;
      this.end = run.steps[this.last].number;
      const button = (title, act) => name(make("button", { type: "button", onclick: act }), title);
      this.picture = make("img", { decoding: "sync" });
      this.playButton = button("Play", () => this.toggle());
      this.slider = make("input", { type: "range", min: 0, max: this.last, value: 0, ariaLabel: "Step" });
      this.slider.oninput = () => this.seek(Number(this.slider.value));
      this.counter = make("output");
      this.chooser = make("select", { ariaLabel: "Curve", onchange: () => this.drawCurve() },
        ...run.curves.map((curve) => make("option", {}, curve.label)));
      this.key = make("div", { className: "key" });
      this.plot = shape("svg", { role: "img", "aria-label": "Progress curve" });
      this.plot.onpointerdown = this.plot.onpointermove = (event) => event.buttons && this.scrub(event);
      this.accounts = run.names.map(() => make("div", { className: "account" }));
      const transport = make("div", { className: "transport" },
        button("Start", () => this.seek(0)),
        button("Back", () => this.seek(this.place - 1)),
        this.playButton,
        button("Forward", () => this.seek(this.place + 1)),
        button("End", () => this.seek(this.last)),
        this.slider, this.counter);
      const progress = make("div", { className: "progress" }, make("div", {}, this.chooser, this.key), this.plot);
      root.classList.toggle("pair", run.names.length > 1);
      root.replaceChildren(
        make("div", { className: "stage" }, this.picture, transport, run.curves.length ? progress : ""),
        make("div", { className: "accounts" }, ...this.accounts));
      new ResizeObserver(() => this.drawCurve()).observe(this.plot);
      this.show(run.steps.findIndex((step) => step.number >= run.start));
    }

    show(place) {
      this.place = this.slider.value = Math.max(0, Math.min(place, this.last));
      const step = this.run.steps[this.place];
      const drawing = step.svg.map((piece) => this.run.pool[piece]).join("");
      this.picture.src = "data:image/svg+xml," + encodeURIComponent(drawing);
      this.counter.value = `Step ${whole(step.number)} of ${whole(this.end)}`;
      this.picture.alt = `The points and the model. ${this.counter.value}`;
      this.slider.ariaValueText = this.counter.value;
      this.accounts.forEach((box, k) => {
        const heading = this.accounts.length > 1 ? `${this.run.names[k]}: ` : "";
        box.replaceChildren(...account(step.sides[k], heading));
        const line = box.querySelector(".active");
        if (line) line.parentNode.scrollTop = line.offsetTop - line.parentNode.clientHeight / 2;
      });
      this.drawCurve();
    }

    seek(place) {
      this.pause();
      this.show(place);
    }

    pause() {
      clearInterval(this.timer);
      if (this.timer) name(this.playButton, "Play");
      this.timer = null;
    }

    toggle() {
      if (this.timer) return this.pause();
      this.show(this.place === this.last ? 0 : this.place + 1);
      name(this.playButton, "Pause");
      const next = () => (this.place < this.last ? this.show(this.place + 1) : this.pause());
      this.timer = setInterval(next, Math.max(100, Math.min(900, 10000 / this.last)));
    }

    scrub(event) {
      const box = this.plot.getBoundingClientRect();
      const wanted = ((event.clientX - box.left - LEFT) / (box.width - LEFT - 6)) * this.end;
      const gaps = this.run.steps.map((step) => Math.abs(step.number - wanted));
      this.seek(gaps.indexOf(Math.min(...gaps)));
    }

    drawCurve() {
      const curve = this.run.curves[this.chooser.selectedIndex];
      if (!curve) return;
      const { width, height } = this.plot.getBoundingClientRect();
      const values = curve.lines.flatMap((line) => line.xy.map(([, value]) => value));
      const [low, high] = [Math.min(...values), Math.max(...values)];
      const x = (step) => LEFT + ((width - LEFT - 6) * step) / (this.end || 1);
      const y = (value) => 8 + (height - 28) * (high > low ? (high - value) / (high - low) : 0.5);
      const now = this.run.steps[this.place].number;
      const colour = (line) => (line.dashed && this.accounts.length === 1 ? HELD_OUT : COLOURS[line.side]);
      const path = (line, xy, opacity) => shape("polyline", {
        points: xy.map(([step, value]) => `${x(step)},${y(value)}`).join(" "),
        fill: "none", stroke: colour(line), "stroke-width": 1.8, opacity,
        "stroke-dasharray": line.dashed ? "5 3" : "none",
      });
      const label = (text, at, down, anchor) => shape("text", { x: at, y: down, "text-anchor": anchor }, text);
      this.plot.replaceChildren(
        shape("path", { d: `M${LEFT} 4V${height - 16}H${width - 6}`, fill: "none", stroke: "#c3c9d4" }),
        label(figure(high), LEFT - 5, y(high) + 4, "end"),
        label(figure(low), LEFT - 5, y(low) + 4, "end"),
        label("0", LEFT, height - 2, "start"),
        label("step", (LEFT + width) / 2, height - 2, "middle"),
        label(whole(this.end), width - 6, height - 2, "end"),
        shape("path", { d: `M${x(now)} 4V${height - 16}`, stroke: "#bd1185" }),
        ...curve.lines.flatMap((line) =>
          [path(line, line.xy, 0.25), path(line, line.xy.filter(([step]) => step <= now), 1)]));
      const named = curve.lines.length > 1 ? curve.lines : [];
      this.key.replaceChildren(...named.map((line) =>
        make("div", { style: `color: ${colour(line)}` }, `${line.dashed ? "- -" : "—"} ${line.name}`)));
    }

    // Pixels of it that are in the window.
    get inView() {
      const { top, bottom } = this.root.getBoundingClientRect();
      return Math.min(bottom, innerHeight) - Math.max(top, 0);
    }
  }

  // The keys go to the player that has the focus, if it is in view, or else to the one most in view.
  document.addEventListener("keydown", (event) => {
    const seen = players.filter((player) => player.inView > 0).sort((a, b) => b.inView - a.inView);
    const player = seen.find((each) => each.root.contains(event.target)) ?? seen[0];
    const own = event.target.matches("select") || (event.key === " " && event.target.matches("button"));
    if (!player || own || event.ctrlKey || event.metaKey || event.altKey) return;
    const places = { ArrowRight: player.place + 1, ArrowLeft: player.place - 1, Home: 0, End: player.last };
    if (event.key === " ") player.toggle();
    else if (event.key in places) player.seek(places[event.key]);
    else return;
    event.preventDefault();
  });

  for (const root of document.querySelectorAll(".player")) {
    unpack(root.firstElementChild.textContent).then((run) => players.push(new Player(root, run)));
  }
})();
