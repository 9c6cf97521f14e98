// Refuses a file that is too large before it is sent, rather than after a long upload.

const input = document.querySelector("[data-most-bytes]");

input?.addEventListener("change", () => {
  const tooLarge = input.files[0]?.size > Number(input.dataset.mostBytes);
  input.setCustomValidity(tooLarge ? input.dataset.tooLarge : "");
  input.reportValidity();
});
