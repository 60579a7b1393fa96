goal: Keep the village hall's regular groups meeting somewhere warm this winter.
context: The oil boiler was condemned in September and a new one is 16000. The toddler group and lunch club need eighteen degrees. The wiring will not take more than two plug-in heaters, and the roof has no insulation.
participants:
- id: hall_committee
  about: The trustees of the hall.
  capabilities:
  - {id: reserves, description: Holds some money., source: emergency_meeting, quote: can spend 5500 of reserves}
  - {id: diary, description: Controls the bookings., source: emergency_meeting, quote: could squeeze all the groups into three days}
- id: electrician
  about: An electrical contractor in the next village.
  capabilities:
  - {id: radiant_panels, description: Fits heaters on a new circuit., source: quotes, quote: can fit radiant panels on a new circuit for 4900}
  - {id: stage_lights, description: Installs stage lighting., source: quotes, quote: also does stage lighting}
- id: energy_cooperative
  about: The owner of the parish wind turbine.
  capabilities:
  - {id: community_loan, description: Lends without interest., source: quotes, quote: lends up to 12000 interest free}
  - {id: insulation_days, description: Shows volunteers how to insulate., source: quotes, quote: leads volunteer loft insulation days}
  conditions:
  - {source: quotes, quote: will not fund anything that burns oil or gas}
- id: heating_firm
  about: A heating installer and hirer.
  capabilities:
  - {id: air_heat_pumps, description: Installs warm-air heat pumps., source: quotes, quote: installs heat pumps with their own supply for 13000}
  - {id: trailer_boiler, description: Hires out temporary boilers., source: quotes, quote: hires a trailer boiler at 220 a week}
- id: cricket_club
  about: Has a heated pavilion across the green.
  capabilities:
  - {id: pavilion, description: Can lend its clubroom., source: emergency_meeting, quote: offers its pavilion for thirty people until April}
  conditions:
  - Not on Friday evenings.
sources:
- {id: emergency_meeting, text: 'The trustees can spend 5500 of reserves and could squeeze all the groups into three days. The cricket club offers its pavilion for thirty people until April.'}
- {id: quotes, text: 'The electrician can fit radiant panels on a new circuit for 4900 and also does stage lighting. The cooperative lends up to 12000 interest free and leads volunteer loft insulation days, but will not fund anything that burns oil or gas. The heating firm installs heat pumps with their own supply for 13000, or hires a trailer boiler at 220 a week.'}
