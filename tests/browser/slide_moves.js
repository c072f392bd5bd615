// Work every control of an explorer, and gather what `look` finds after each move.
async (form, look) => {
  const [STEPS, PRESSES] = [24, 20]; // a slider with no more stops than this visits them all
  const all = (selector) => [...form.querySelectorAll(selector)];
  const faults = new Set();
  async function move(act) {
    act();
    do await new Promise((next) => setTimeout(next, 2));
    while (form.ariaBusy === "true");
    if (form.closest(".dl-failed")) faults.add(form.querySelector(".dl-status").textContent);
    for (const fault of look()) faults.add(fault);
  }
  const set = (input, value) => move(() => ((input.value = value), input.dispatchEvent(new Event("input", { bubbles: true }))));
  async function stepThrough() {
    for (const button of all("button[name]:not(.dl-play)"))
      for (let press = 0, before; press < PRESSES && before !== form.innerHTML; press++) (before = form.innerHTML), await move(() => button.click());
    for (const play of all(".dl-play")) await move(() => (play.click(), play.click()));
    for (const slider of all("[type=range]"))
      for (let stop = 0; stop <= slider.max; stop += slider.max > STEPS ? Number(slider.max) : 1) await set(slider, stop);
  }
  const reset = () => move(() => form.querySelector(".dl-reset").click());

  await stepThrough();
  await reset();
  for (const box of all("textarea")) await set(box, "many words ".repeat(99).slice(0, box.maxLength));
  for (const choice of all("[type=radio]")) await move(() => choice.click());
  for (const list of all("select")) for (const { value } of list.options) await set(list, value);
  if (all("[type=radio], select, textarea").length) await stepThrough();
  await reset();
  return [...faults];
}
