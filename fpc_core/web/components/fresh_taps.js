// Plotly selects the point that was last under the pointer, and a finger moves no pointer before it lands.
// So a tap would select the point of the tap before. This moves the pointer there first.
window.fpcFreshTaps ??= (event) => {
  if (!event.target.classList?.contains("nsewdrag")) return;
  const [{ clientX, clientY }] = event.changedTouches;
  event.target.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY, bubbles: true }));
};
document.addEventListener("touchstart", window.fpcFreshTaps, { capture: true, passive: true });
