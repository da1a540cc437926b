// The campaign file is named for the date where the GM is, which the server does not know.
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.id !== "export-campaign") return;
  const now = new Date();
  formData.set("local_date", new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10));
});
