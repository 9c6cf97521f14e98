// Refuses a file that is too large before it is sent, rather than after a long upload.

const input = document.querySelector("[data-most-bytes]");

input?.addEventListener("change", () => {
  const [file] = input.files;
  const { mostBytes, mostExportBytes } = input.dataset;
  const tooLarge = file?.size > Number(file?.name.endsWith(".json") ? mostExportBytes : mostBytes);
  input.setCustomValidity(tooLarge ? input.dataset.tooLarge : "");
  input.reportValidity();
});
