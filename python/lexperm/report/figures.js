/** Let the pointer or the arrow keys choose one of a plot's spots, and open its word. */
function linkFigure(frame, { words, x, y }) {
  const tip = element("span", { className: "tip", role: "status" });
  const distinct = [...new Set(words)];
  let chosen = -1;

  function choose(spot) {
    chosen = spot;
    frame.classList.toggle("chosen", spot >= 0);
    tip.replaceChildren(spot < 0 ? "" : element("bdi", {}, words[spot]));
    tip.style = `left: ${x[spot] / 10}%; top: ${y[spot] / 10}%; --across: ${-x[spot] / 10}%`;
  }

  function chooseNearest({ clientX, clientY }) {
    const { left, top, width, height } = frame.getBoundingClientRect();
    const gaps = x.map((across, spot) =>
      Math.hypot(left + (across * width) / 1000 - clientX, top + (y[spot] * height) / 1000 - clientY),
    );
    const least = gaps.reduce((a, b) => Math.min(a, b), 0.06 * width);
    choose(gaps.indexOf(least));
  }

  frame.append(tip);
  frame.onpointermove = chooseNearest;
  frame.onpointerleave = () => document.activeElement === frame || choose(-1);
  frame.onclick = (event) => {
    chooseNearest(event);
    if (chosen >= 0) open(words[chosen]);
  };
  frame.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    const place = Math.max(distinct.indexOf(words[chosen]) + step, 0);
    if (step) choose(words.indexOf(distinct[place] ?? words[chosen]));
    else if (event.key === "Enter" && chosen >= 0) open(words[chosen]);
    else return;
    event.preventDefault();
  };
  frame.onblur = () => choose(-1);
  Object.assign(frame, { tabIndex: 0, role: "application" });
  frame.ariaLabel = `${frame.firstChild.alt}. The arrow keys choose a word, and Enter opens it.`;
}

document.querySelectorAll(".frame").forEach((frame, number) => {
  if (data.spots[number].words.length) linkFigure(frame, data.spots[number]);
});
