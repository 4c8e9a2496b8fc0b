/**
 * Acts if the click now under way turns out to be the first of two. The first may open a panel over the card, or pan
 * it away, so the second is taken wherever it lands.
 */
export function onSecondClick(act: () => void): void {
  const once = { capture: true, once: true };
  const swallow = (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener(
    "mousedown",
    (down) => {
      if (down.detail !== 2) return;
      swallow(down);
      addEventListener(
        "click",
        (click) => {
          if (click.detail !== 2) return;
          swallow(click);
          act();
        },
        once,
      );
    },
    once,
  );
}
