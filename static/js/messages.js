// Telling the visitor what happened: in the toast, and to a screen reader.

const toast = document.getElementById("toast");
const announcer = document.getElementById("announcer");

export function announce(text) {
  announcer.replaceChildren(text);
}

export function announceToast() {
  announce(toast.querySelector("p").textContent);
}

export function reportFailure(text) {
  toast.querySelector("p").textContent = text;
  for (const form of toast.querySelectorAll("form")) form.remove();
  toast.classList.add("failed");
  toast.hidden = false;
  announce(text);
}

toast.addEventListener("click", (event) => {
  if (!event.target.matches(".close")) return;
  event.preventDefault();
  toast.hidden = true;
});
