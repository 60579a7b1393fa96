goal: Measure the DNA libraries on plate P17 and normalise them to 4 nM for this afternoon's sequencing run.
context: We can spare at most 6 microlitres per well for measurement. The plate is in the freezer.
vocabulary: agent
policy: agent
plans: 3
resources: {liquid_handler: 1}
participants:
  - id: workcell
    capabilities:
      - id: thaw_plate
        description: Fetch a plate from the freezer, thaw it and spin it down.
        parameters: &plate {type: object, properties: {plate: {type: string}}, required: [plate]}
        needs: ["{plate} is frozen"]
        gives: ["{plate} is thawed"]
        removes: ["{plate} is frozen"]
        facts: {minutes: 20, sample_ul: 0}
      - id: dispense_dye_assay
        description: Mix aliquots and standards with fluorescent dye.
        parameters: *plate
        needs: ["{plate} is thawed"]
        gives: ["dye assay of {plate} is ready"]
        holds: [liquid_handler]
        facts: {minutes: 18, sample_ul: 2}
      - id: read_fluorescence
        description: Read the dye assay and convert to molarity with the kit's nominal fragment size.
        parameters: *plate
        needs: ["dye assay of {plate} is ready"]
        gives: ["{plate} has concentrations"]
        facts: {minutes: 8, sample_ul: 0}
      - id: set_up_qpcr
        description: Make serial dilutions and add master mix.
        parameters: *plate
        needs: ["{plate} is thawed"]
        gives: ["qPCR plate for {plate} is ready"]
        holds: [liquid_handler]
        facts: {minutes: 30, sample_ul: 2}
      - id: run_qpcr
        description: Seal and cycle the reaction plate and fit the standard curve.
        parameters: {type: object, properties: {plate: {type: string}, cycles: {type: integer, minimum: 25, maximum: 40}}, required: [plate]}
        needs: ["qPCR plate for {plate} is ready"]
        gives: ["{plate} has concentrations"]
        removes: ["qPCR plate for {plate} is ready"]
        facts: {minutes: 85, sample_ul: 0}
      - id: prime_capillaries
        description: Condition the fragment analyser and load fresh gel.
        parameters: {type: object, properties: {}}
        gives: [analyser is primed]
        facts: {minutes: 25, sample_ul: 0}
      - id: run_fragment_analysis
        description: Size and quantify each library by capillary electrophoresis.
        parameters: *plate
        needs: ["{plate} is thawed", analyser is primed]
        gives: ["{plate} has concentrations"]
        removes: [analyser is primed]
        facts: {minutes: 70, sample_ul: 3}
      - id: read_absorbance
        description: Measure A260 in a UV plate.
        parameters: *plate
        needs: ["{plate} is thawed"]
        gives: ["{plate} has concentrations"]
        facts: {minutes: 6, sample_ul: 15}
      - id: normalise
        description: Dilute each well to the target molarity.
        parameters: {type: object, properties: {plate: {type: string}, target_nm: {type: number}}, required: [plate, target_nm]}
        needs: ["{plate} is thawed", "{plate} has concentrations"]
        gives: ["{plate} is normalised"]
        holds: [liquid_handler]
        facts: {minutes: 22, sample_ul: 0}
      - id: update_lims
        description: Write the results and the plate's status to the LIMS.
        parameters: *plate
        needs: ["{plate} is normalised"]
        gives: ["{plate} is recorded in the LIMS"]
        facts: {minutes: 2, sample_ul: 0}
given: [P17 is frozen]
done_when: [P17 is normalised, P17 is recorded in the LIMS]
measures:
  elapsed: {finish: minutes, at_most: 180, unit: minutes}
  sample_used: {once: sample_ul, at_most: 6}
