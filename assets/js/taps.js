// A double tap acts once. The session refuses an action from a screen that has passed, but a second tap may also
// land on the new screen, before the learner has seen it.
const DOUBLE_TAP_TIME = 500; // milliseconds
const FINGER_WIDTH = 40; // pixels
// These mean the same on every screen, so they work while a fit keeps the next screen from showing.
const ON_ANY_SCREEN =
  "[data-repeats], [role=tab], [data-do=reset], [data-do=show_numbers], [data-do=enlarge], [data-name=data]";

export function createTaps(lab) {
  const { root } = lab;
  let first = null; // The latest tap that was let through
  let press = null; // How the pointer or key now in use came down

  function isSecondTap(click) {
    if (!first || click.detail === 0) return false;
    // The system counts a mouse's clicks, at the pace that its user has set. Not every touch screen counts.
    if (click.detail === 2) return true;
    if (click.timeStamp - first.time > DOUBLE_TAP_TIME) return false;
    const distance = Math.hypot(click.clientX - first.x, click.clientY - first.y);
    return click.detail > 1 || (press?.byTouch && distance < FINGER_WIDTH);
  }

  function screen(click) {
    const button = click.target.closest("button");
    const repeats = button && "repeats" in button.dataset && button === first?.button;
    const actsAgain = button || lab.moment !== first?.moment;
    if (isSecondTap(click) && actsAgain && !repeats) {
      click.preventDefault();
      click.stopPropagation();
    } else if (click.detail > 0) {
      first = { time: click.timeStamp, x: click.clientX, y: click.clientY, moment: lab.moment, button };
    }
  }

  function pointerdown(event) {
    press = { moment: lab.moment, byTouch: event.pointerType === "touch" };
  }

  function keydown(event) {
    press = null;
    if (event.repeat && event.key === "Enter" && !event.target.matches("textarea, [data-repeats]")) event.preventDefault();
  }

  root.addEventListener("click", screen, { capture: true });
  root.addEventListener("pointerdown", pointerdown, { capture: true });
  root.addEventListener("keydown", keydown, { capture: true });

  return {
    // The screen on which this button was pressed
    momentOf(button) {
      const moment = press?.moment ?? lab.moment;
      press = null;
      return button?.matches(ON_ANY_SCREEN) ? undefined : moment;
    },
  };
}
