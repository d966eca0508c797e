// Send the assignment or hand-in that a student chooses. The server reads and checks it.
export function createHomework(lab) {
  lab.root.addEventListener("change", async ({ target }) => {
    if (target.id !== "homework-file" || !target.files.length) return;
    const [file] = target.files;
    if (file.size > Number(target.dataset.mostBytes)) lab.tell(`${file.name} is too large to be an assignment or a hand-in.`);
    else await lab.send({ do: "open_file", name: file.name, text: await file.text() });
    target.value = ""; // So that the same file can be chosen again
  });
}
