// Without this, each lost match is shown whole, one position under another.
for (const stepper of document.querySelectorAll(".stepper")) {
  const screens = stepper.querySelectorAll("pre");
  const slider = stepper.querySelector("input");
  const buttons = stepper.querySelectorAll("button");
  const show = (wanted) => {
    slider.value = wanted;
    const shown = slider.valueAsNumber;
    screens.forEach((screen, index) => screen.classList.toggle("shown", index === shown));
    stepper.querySelector("output").value = `${screens[shown].dataset.move} / ${stepper.dataset.last}`;
    for (const button of buttons) {
      button.ariaDisabled = String(!screens[shown + Number(button.value)]);
    }
  };
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  for (const button of buttons) {
    button.addEventListener("click", () => show(slider.valueAsNumber + Number(button.value)));
  }
  stepper.classList.add("live");
  stepper.querySelector(".controls").hidden = false;
  show(0);
}

const open = (hash) => document.getElementById(hash.slice(1))?.setAttribute("open", "");
for (const link of document.links) {
  link.addEventListener("click", () => open(link.hash));
}
open(location.hash);
