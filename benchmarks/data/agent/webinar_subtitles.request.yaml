goal: Publish the onboarding webinar with checked German subtitles within two days.
context: The recording is 50 minutes long and in English. Marketing will not accept unreviewed machine output.
vocabulary: agent
policy: agent
plans: 2
participants:
  - id: media_agent
    tools:
      - {name: fetch_recording, description: Download the master from the meeting platform., inputSchema: &video {type: object, properties: {video: {type: string}}, required: [video]}}
      - {name: transcribe, description: Make timed English captions by speech recognition., inputSchema: *video}
      - {name: machine_translate, description: Translate timed captions., inputSchema: &both {type: object, properties: {video: {type: string}, lang: {type: string, enum: [de, fr, es]}}, required: [video, lang]}}
      - {name: request_post_edit, description: Have the regional office correct a draft., inputSchema: *both}
      - {name: order_agency_subtitles, description: Send the video to the subtitling agency., inputSchema: *both}
      - {name: import_agency_delivery, description: Download and validate the agency's file., inputSchema: *both}
      - {name: fetch_approved_script, description: Get the approved translation of the presenter's script from the translation memory., inputSchema: *both}
      - {name: align_script, description: Time an approved script against the recording., inputSchema: *both}
      - {name: enable_auto_captions, description: Turn on the player's automatic translation., inputSchema: *both}
      - {name: publish_video, description: Upload the video and its subtitle track to the help centre., inputSchema: *both}
    capabilities:
      - {id: fetch_recording, gives: ["{video} is downloaded"], facts: {hours: 0.5, eur: 0}}
      - {id: transcribe, needs: ["{video} is downloaded"], gives: ["{video} has English captions"], facts: {hours: 0.5, eur: 3}}
      - {id: machine_translate, needs: ["{video} has English captions"], gives: ["{video} has a {lang} draft"], facts: {hours: 0.5, eur: 2}}
      - {id: request_post_edit, needs: ["{video} has a {lang} draft"], gives: ["{video} has checked {lang} subtitles"], removes: ["{video} has a {lang} draft"], facts: {hours: 24, eur: 120}}
      - {id: order_agency_subtitles, needs: ["{video} is downloaded"], gives: ["agency has delivered {lang} for {video}"], facts: {hours: 40, eur: 450}}
      - {id: import_agency_delivery, needs: ["agency has delivered {lang} for {video}"], gives: ["{video} has checked {lang} subtitles"], facts: {hours: 0.5, eur: 0}}
      - {id: fetch_approved_script, needs: ["{video} was read from a script"], gives: ["{video} has an approved {lang} script"], facts: {hours: 1, eur: 0}}
      - {id: align_script, needs: ["{video} has an approved {lang} script", "{video} is downloaded"], gives: ["{video} has checked {lang} subtitles"], facts: {hours: 3, eur: 30}}
      - {id: enable_auto_captions, gives: ["{video} has automatic {lang} captions"], facts: {hours: 0.1, eur: 0}}
      - {id: publish_video, needs: ["{video} is downloaded", "{video} has checked {lang} subtitles"], gives: ["{video} is live with {lang} subtitles"], facts: {hours: 1, eur: 0}}
given: [onboarding was read from a script]
done_when: [onboarding is live with de subtitles]
exclude: [enable_auto_captions]
measures:
  turnaround: {finish: hours, at_most: 48, unit: hours}
  cost: {once: eur, at_most: 500, unit: EUR, prefer: low}
