// The entropy and the Gini index of a coin.

async function coinPanel() {
  const { across, up, coins } = await ask("coin");
  const frame = plot(across, up, 260);
  draw(frame, ["first", "second"].map((kind, n) => curve(frame, coins.map((x) => [x.p, x.heights[n]]), kind)));
  const moveCursor = cursor(frame, "first", "second");
  const readouts = [readout("chance of heads"), readout("entropy, in bits", "first"), readout("Gini", "second")];
  const sums = html("div");
  const onmove = (n) => {
    moveCursor(coins[n].p, ...coins[n].heights);
    coins[n].figures.forEach((text, place) => readouts[place][1](text));
    sums.replaceChildren(block(coins[n]));
  };
  return [
    html("div", { class: "readouts" }, readouts.map(([element]) => element)),
    slider("chance", "The chance of heads", coins.map((x) => x.p), (coins.length - 1) / 2, [frame], onmove),
    frame.element,
    sums,
  ];
}
