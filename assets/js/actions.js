// What clicks and forms mean. The HTML says it in data attributes:
// data-do names an action and the other data-* are its arguments; data-edit names a setting.
const TOO_LATE = "The page was changing, so that was not used. Please look, and try again.";
const DELIBERATE_AFTER = 1500; // milliseconds; a quicker second press is a slip, and needs no word.
const FEEDBACK = "#feedback:not(:empty)";
const REPLIES = { submit: FEEDBACK, explain: FEEDBACK, answer: FEEDBACK, hint: "#hints > :last-child" }; // By action

// These attributes are for the browser alone.
function actionOf(element) {
  const { confirm: _confirm, escape: _escape, repeats: _repeats, focus: _focus, ...action } = element.dataset;
  return action;
}

export function createActions(lab, taps) {
  const { root } = lab;
  let cameFrom = null; // A selector for the number that opened the card
  let awaited = null; // A selector for what is to be brought into sight, once it is on the page
  let lastPressed = -Infinity;

  const edit = (field) => lab.send({ do: "edit", name: field.dataset.edit, value: field.value });

  // On a phone, what a press brings may appear out of sight. On large data it comes some time after the answer.
  function bringIntoSight(selector) {
    awaited = lab.settled ? null : selector;
    if (lab.settled) root.querySelector(selector)?.scrollIntoView({ block: "nearest" });
  }
  lab.on("settled", () => awaited && bringIntoSight(awaited));

  async function press(action) {
    const isDeliberate = performance.now() > lastPressed + DELIBERATE_AFTER;
    lastPressed = performance.now();
    const answer = await lab.send(action);
    if (answer.stale && isDeliberate) lab.tell(TOO_LATE);
    if (action.do in REPLIES) bringIntoSight(REPLIES[action.do]);
    return answer;
  }

  async function act(button) {
    const moment = taps.momentOf(button);
    const region = button.getAttribute("aria-controls");
    const closesCard = button.matches("#card [data-escape]");
    if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
    await press({ ...actionOf(button), moment });
    // Go along to what the button has changed, which may be out of sight.
    if (closesCard && cameFrom) root.querySelector(cameFrom)?.focus();
    else if (region) root.querySelector(`#${region} [data-focus]`)?.focus();
  }

  async function choose(number, byKeyboard) {
    const { ref } = number.dataset;
    const deeper = "deeper" in number.dataset;
    if (!deeper) cameFrom = `#${number.parentElement.closest("[id]").id} [data-ref="${CSS.escape(ref)}"]`;
    await lab.send({ do: "choose", ref, deeper });
    if (byKeyboard) root.querySelector("#card-title")?.focus();
    bringIntoSight("#card");
  }

  function click({ target, detail }) {
    const button = target.closest("button");
    if (!button) return;
    const data = button.dataset;
    if (data.do) act(button);
    else if (data.ref) choose(button, detail === 0);
    else if (data.skip) root.querySelector(data.skip)?.focus();
    else if (data.row) lab.send({ do: "pick", row: Number(data.row) });
    else if (data.edit) edit(button);
  }

  async function submit(event) {
    const form = event.target;
    event.preventDefault();
    if (!form.dataset.do) return;
    const action = actionOf(form);
    for (const [name, value] of new FormData(form, event.submitter)) {
      if (!name.endsWith("[]")) action[name] = value;
      else action[name.slice(0, -2)] = [...(action[name.slice(0, -2)] ?? []), value];
    }
    const takeBack = lab.drafts.release(form);
    const answer = await press({ ...action, moment: taps.momentOf(event.submitter) });
    if (answer.stale || answer.refused) takeBack();
  }

  root.addEventListener("click", click);
  root.addEventListener("submit", submit);
  root.addEventListener("change", ({ target }) => target.dataset.edit && edit(target));
  // Inside another site's frame, browsers refuse the autofocus attribute.
  const focusClose = ({ target }) => target.querySelector(":popover-open > button")?.focus({ preventScroll: true });
  root.addEventListener("toggle", (event) => event.target.id !== "link" && focusClose(event), { capture: true });
}
