function followEntities(sample) {
  const legend = sample.querySelector(".legend");
  const entityAt = (element) => element.closest("[data-entity]")?.dataset.entity;

  function follow(entity) {
    for (const mark of sample.querySelectorAll(".entity")) {
      mark.classList.toggle("faded", entity !== undefined && entityAt(mark) !== entity);
    }
  }

  for (const type of ["mouseover", "focusin"]) {
    sample.addEventListener(type, (event) => follow(entityAt(event.target)));
  }
  for (const type of ["mouseleave", "focusout"]) sample.addEventListener(type, () => follow());
  setUpList(legend, (option, isActivated) => {
    const first = sample.querySelector(`.text [data-entity="${option.dataset.entity}"]`);
    if (isActivated) first.scrollIntoView({ block: "nearest" });
  });
  selectOption(legend, legend.firstElementChild);
}

document.querySelectorAll(".document").forEach(followEntities);
