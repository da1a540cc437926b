// Submits the form of a [data-upload] field when a file is chosen. A file that is dropped or pasted anywhere on the
// page goes to the first such field.
function uploadFiles(event, { files }) {
  const field = document.querySelector("[data-upload]");
  if (!field || !files.length) return;
  event.preventDefault();
  field.files = files;
  field.form.requestSubmit();
}

document.addEventListener("change", ({ target }) => target.matches("[data-upload]") && target.form.requestSubmit());
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => uploadFiles(event, event.dataTransfer));
document.addEventListener("paste", (event) => uploadFiles(event, event.clipboardData));
