vocabulary: software
goal: Stop the payslip portal from timing out on payday morning.
context: Forty thousand employees open their payslip within two hours. Each PDF is drawn on request after
  some sixty small queries. Payslips do not change once the pay run closes.
participants:
- id: portal
  about: The web application that draws and shows payslips.
  capabilities:
  - id: renders
    description: Draws payslip PDFs.
    source: notes
    quote: draws each PDF inside the web request
- id: payroll_db
  about: The payroll database.
  capabilities:
  - id: set_queries
    description: Can return many rows in one query.
    source: notes
    quote: supports joins and array parameters
  - id: replicas
    description: Can run read replicas.
    source: notes
    quote: can stream to read replicas
- id: blob_store
  about: An object store.
  capabilities:
  - id: keeps_files
    description: Keeps files and serves them by signed link.
    source: notes
    quote: serves files by signed link
- id: job_runner
  about: A background job system.
  capabilities:
  - id: jobs
    description: Runs queued and scheduled jobs.
    source: notes
    quote: runs queued or scheduled jobs
- id: app_team
  about: The portal's developers.
  capabilities:
  - id: portal_code
    description: Changes the portal's code.
    source: notes
    quote: owns the portal code
- id: infra_team
  about: The team that runs production.
  capabilities:
  - id: capacity
    description: Adds and configures machines.
    source: notes
    quote: adds machines and tunes the load balancer
  - id: dashboards
    description: Keeps dashboards.
    source: notes
    quote: keeps the latency dashboards
sources:
- id: notes
  text: The portal draws each PDF inside the web request. The database supports joins and array parameters
    and can stream to read replicas. The object store serves files by signed link. The job system runs
    queued or scheduled jobs and is idle at night. The app team owns the portal code. The infrastructure
    team adds machines and tunes the load balancer, and keeps the latency dashboards.
