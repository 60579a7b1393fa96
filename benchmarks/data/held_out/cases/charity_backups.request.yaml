goal: Make sure that nine small advice charities could recover their case files after a ransomware attack.
context: Two lost months of records last year. None employs technical staff. Client files must be encrypted before they leave an office.
participants:
- id: advice_charities
  about: Nine debt and benefits advice charities.
  capabilities:
  - {id: office_admins, description: Each has an office administrator., source: audit, quote: each has an administrator who is at ease with software}
  - {id: spare_drives, description: Have spare network drives., source: audit, quote: most have a half-empty network drive}
  - {id: staff_clinics, description: Can run money advice clinics at workplaces., source: audit, quote: can hold money advice clinics for employers}
- id: it_firm
  about: A local managed services firm.
  capabilities:
  - {id: managed_backup, description: Runs backups for clients., source: offers, quote: runs encrypted nightly backups}
  - {id: admin_workshop, description: Teaches backup routines., source: offers, quote: teaches a one-day backup workshop}
- id: data_centre
  about: A regional hosting company.
  capabilities:
  - {id: rack_storage, description: Has unsold storage., source: offers, quote: forty terabytes of unsold storage}
- id: voluntary_council
  about: The umbrella body for local charities.
  capabilities:
  - {id: skills_register, description: Places skilled volunteers., source: offers, quote: keeps a register of skilled volunteers}
- id: tech_meetup
  about: A monthly meetup of system administrators.
  capabilities:
  - {id: evening_engineers, description: Has engineers willing to volunteer., source: offers, quote: a dozen engineers would give an evening a month}
- id: community_fund
  about: A community foundation.
  capabilities:
  - {id: resilience_grant, description: Funds running costs., source: audit, quote: a resilience grant of 8000}
sources:
- {id: audit, text: 'Of the nine charities, each has an administrator who is at ease with software, and most have a half-empty network drive. They can hold money advice clinics for employers. The foundation would consider a resilience grant of 8000.'}
- {id: offers, text: 'The firm runs encrypted nightly backups and teaches a one-day backup workshop. The hosting company has forty terabytes of unsold storage. The council keeps a register of skilled volunteers. At the meetup, a dozen engineers would give an evening a month.'}
