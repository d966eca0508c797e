// The line to the server. One action is in flight at a time, and a newer one of a gesture replaces one that waits.

// What a continuous gesture is moving. Only its latest position matters.
function subjectOf(action) {
  if (action.do === "edit") return `edit ${action.name}`;
  if (action.do === "drag") return `drag ${action.on} ${action.row}`;
  if (action.do === "point_at") return "pointer";
  return null;
}

export function createOutbox(model) {
  const waiting = [];
  let flying = null;

  function sendNext() {
    if (flying || !waiting.length) return;
    flying = waiting.shift();
    model.send_msg(JSON.stringify(flying.message()));
  }

  return {
    get idle() {
      return !flying && !waiting.length;
    },

    // Resolves with the server's answer. `message` is called when the action's turn comes.
    send(action, message = () => action) {
      return new Promise((resolve) => {
        const subject = subjectOf(action);
        if (subject && subject === waiting.at(-1)?.subject) waiting.pop().resolve({ replaced: true });
        waiting.push({ subject, message, resolve });
        sendNext();
      });
    },

    answered(frame) {
      flying?.resolve(frame);
      flying = null;
      sendNext();
    },
  };
}
