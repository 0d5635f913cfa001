const collator = new Intl.Collator(undefined, { numeric: true });

for (const section of document.querySelectorAll(".table")) {
  const body = section.querySelector("tbody");
  const rows = [...body.rows];
  const headers = [...section.querySelectorAll("th")];

  headers.forEach((header, column) => {
    header.addEventListener("click", () => {
      const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      const compare = header.classList.contains("n") ? (a, b) => a - b : collator.compare;
      headers.forEach((each) => each.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const sorted = [...rows].sort((one, other) => {
        const [a, b] = [one, other].map((row) => row.cells[column].textContent);
        return a && b ? sign * compare(a, b) : !a - !b; // empty cells come last either way
      });
      body.replaceChildren(...sorted);
    });
  });

  section.querySelector("input")?.addEventListener("input", (event) => {
    const words = event.target.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const row of rows) {
      const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
    const found = rows.filter((row) => !row.hidden).length;
    section.querySelector("output").value = words.length ? `${found} of ${rows.length}` : "";
  });
}
