// Submits the Import page as soon as a file is chosen or dropped.
const input = document.getElementById("id_file");

function submitFile() {
  if (input.files.length) input.form.requestSubmit();
}

input.addEventListener("change", submitFile);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  input.files = event.dataTransfer.files;
  submitFile();
});
// After Back, a file that was already sent must not take precedence over pasted text.
addEventListener("pageshow", () => {
  input.value = "";
});
