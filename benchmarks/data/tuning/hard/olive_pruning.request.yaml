goal: Recuperar los olivos abandonados de los pequeños propietarios del pueblo antes de la próxima cosecha.
context: Son unos novecientos árboles que llevan seis años sin podar. Casi todos los dueños los heredaron
  y no conocen el oficio.
participants:
- id: podadora
  about: Una podadora profesional de la comarca.
  capabilities:
  - id: poda
    description: Domina la poda de renovación y tiene herramientas.
    source: notes
    quote: veinte campañas de poda y herramienta propia
- id: propietarios
  about: La asociación de dueños de los olivares.
  capabilities:
  - id: fincas
    description: Tienen los olivares y los fines de semana libres.
    source: notes
    quote: tienen las fincas y los fines de semana libres
- id: almazara
  about: La almazara del pueblo.
  capabilities:
  - id: anticipos
    description: Adelanta dinero a cuenta de la aceituna.
    source: notes
    quote: adelanta dinero a cuenta de la cosecha
  - id: maquinaria
    description: Presta maquinaria.
    source: notes
    quote: una trituradora y pértigas sin usar
sources:
- id: notes
  text: La podadora lleva veinte campañas de poda y herramienta propia, y busca leña para vender. Los
    dueños tienen las fincas y los fines de semana libres. La almazara adelanta dinero a cuenta de la
    cosecha y guarda una trituradora y pértigas sin usar.
