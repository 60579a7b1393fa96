# Plans in which people and organisations work together. docs/vocabularies.md has the format.
# A synonym must mean this label and no other of its kind: a rejection costs a retry, but a wrong
# mapping corrupts the result. Case, separators, plurals and tenses need no entry.
name: collaboration

operators:
  direct_service:
    means: Someone with the skill does the work for those who need it.
    synonyms: [service, direct, service delivery, service provision, direct delivery,
      direct provision, direct help, direct support, direct assistance, direct aid, direct care,
      done for you, do it for them, full service, fee for service, paid service, free service,
      professional service, managed service, expert service, volunteer service, mobile service,
      on-site service, home service, drop-in service, service contract, outsourcing, contracting,
      contracting out, subcontracting, commissioning, hiring, turnkey, concierge, house calls,
      home visits, pro bono, provision, delivery, fulfilment, fulfillment, 直接服务, 代办, 外包]
    outline:
      parts:
        client: {role: receiver, who: has this need, cites: false}
        worker: {role: provider, who: has the skill to do the work for them}
      edges:
        - {from: worker, type: delivers, to: client, what: the service that they get}
      stages:
        - {action: assess, by: worker, does: find out what is needed}
        - {action: perform, by: worker, does: do the work that meets the goal}
        - {action: hand_over, by: worker, does: give the result to those who need it}
  training:
    means: Those with the need learn to do the work themselves.
    synonyms: [teaching, education, instruction, coaching, mentoring, mentorship, tutoring, tuition,
      apprenticeship, upskilling, reskilling, learning, lessons, classes, course, bootcamp, seminar,
      masterclass, shadowing, job shadowing, capacity building, capability building,
      skill building, skill development, skill transfer, skills training, knowledge transfer,
      train the trainer, peer teaching, peer learning, hands-on training, on-the-job training,
      training programme, training program, training course, training workshop,
      learning by doing, guided learning, guided practice, enablement, 培训, 教学, 辅导]
    outline:
      cues: [teach, taught, train, coach, mentor, instruct, lesson, course, class]
      parts:
        learner: {role: receiver, who: has this need, cites: false}
        teacher: {role: provider, who: has the skill and could teach it to them}
      edges:
        - {from: teacher, type: teaches, to: learner, what: the topic of the lessons}
      stages:
        - {action: teach, by: teacher, does: teach the skill that meets the goal}
        - {action: practise, by: learner, does: practise what they have learned}
        - {action: verify, by: teacher, does: check the learners' work}
  exchange:
    means: Parties swap work or goods; each both gives and gets.
    synonyms: [swap, barter, trade, reciprocity, reciprocal exchange, reciprocal arrangement,
      mutual exchange, quid pro quo, give and take, tit for tat, time bank, time exchange,
      skill swap, skill exchange, skill trade, service swap, service exchange, work swap,
      work exchange, labour exchange, labor exchange, labour swap, goods exchange, value exchange,
      in-kind exchange, in-kind trade, payment in kind, two-way exchange, barter system,
      trading favours, trading favors, countertrade, 交换, 互换, 以物易物]
    outline:
      cues: [swap, barter, in return, in exchange]
      parts:
        asker: {role: partner, who: has this need}
        helper: {role: partner, who: has the skill to do the work for them}
      edges:
        - {from: helper, type: delivers, to: asker, what: the work that meets the goal}
        - {from: asker, type: delivers, to: helper, what: the help that is given in return}
      stages:
        - {action: agree, by: asker, does: agree a fair swap}
        - {action: perform, by: helper, does: do the work that meets the goal}
        - {action: perform, by: asker, does: pay them back in kind}
  pooling:
    means: Parties put resources or demand together and share the use of them.
    synonyms: [sharing, resource pooling, resource sharing, shared resources, pooled resources,
      shared pool, common pool, commons, shared use, shared access, shared ownership,
      joint ownership, co-ownership, collective ownership, shared equipment, equipment sharing,
      tool sharing, shared infrastructure, shared facility, tool library, lending library,
      cost sharing, risk pooling, pooled fund, demand pooling, aggregation, demand aggregation,
      consolidation, group buying, group purchase, bulk buying, bulk purchase, joint purchase,
      joint procurement, collective buying, collective purchase, buying club, cooperative, co-op,
      mutualisation, crowdfunding, 共享, 资源共享, 集资, 团购]
    outline:
      cues: [lend, lent, borrow, rent, hire out, pool, share]
      parts:
        member: {role: partner, who: has this need, cites: false}
        keeper: {role: partner, who: has space or equipment that could be shared}
      edges:
        - {from: keeper, type: supplies, to: member, what: what is shared}
      stages:
        - {action: agree, by: member, does: agree what they can use and when}
        - {action: prepare, by: keeper, does: make it available}
        - {action: perform, by: member, does: use it to meet the goal}
  brokering:
    means: An intermediary connects the need with others who can meet it.
    synonyms: [brokerage, matchmaking, matching, intermediation, intermediary, middleman, go-between,
      referral, referral network, referral service, referral system, signposting, introduction,
      connecting, connector, marketplace, clearing house, matching service, matching platform,
      volunteer matching, placement, liaison, third-party matching, 中介, 撮合, 转介]
    outline:
      cues: [refer, match, connect, introduce, broker, in touch]
      parts:
        client: {role: receiver, who: has this need, cites: false}
        worker: {role: provider, who: has the skill to do the work for them}
        agent: {role: broker, who: knows many people and could put the two in touch}
      edges:
        - {from: agent, type: refers, to: worker, what: the people or jobs that are referred}
        - {from: worker, type: delivers, to: client, what: the service that they get}
      stages:
        - {action: recruit, by: agent, does: find and sign up those who need help}
        - {action: match, by: agent, does: match each of them with a helper}
        - {action: perform, by: worker, does: take on the jobs that are sent to them}
  co_creation:
    means: Parties build something new together that none had before.
    synonyms: [co-create, co-design, co-development, co-develop, co-production, co-produce,
      co-building, co-making, co-authoring, co-innovation, co-invention, joint creation,
      joint design, joint development, joint production, joint build, joint innovation,
      joint venture, joint project, collaborative creation, collaborative design,
      collaborative development, collaborative building, collective creation, participatory design,
      building together, creating together, making together, hackathon, 共创, 共建, 联合开发]
    outline:
      cues: [co-create, co-design, co-develop, jointly, build together, design together]
      parts:
        owner: {role: partner, who: has this need, cites: false}
        maker: {role: partner, who: has the skill to build something new with them}
      edges:
        - {from: owner, type: works_with, to: maker, what: what they build}
      stages:
        - {action: agree, by: owner, does: agree what to build}
        - {action: perform, by: maker, does: build it with them}
        - {action: review, by: owner, does: try it and say what to improve}

roles:
  provider:
    means: Does the core work or brings the expertise.
    needs_capability: true
    synonyms: [service provider, skill provider, care provider, training provider, expert,
      subject matter expert, domain expert, specialist, professional, practitioner, technician,
      worker, skilled worker, doer, performer, executor, implementer, deliverer, contractor,
      subcontractor, freelancer, tradesperson, tradesman, craftsperson, craftsman, artisan, maker,
      builder, producer, repairer, fixer, mechanic, engineer, developer, installer, labourer,
      laborer, teacher, trainer, instructor, tutor, mentor, coach, educator, lecturer, consultant,
      adviser, advisor, carer, caregiver, clinician, 服务方, 服务提供者, 专家, 老师]
  receiver:
    means: Has the need and gets the result or the skill.
    synonyms: [recipient, beneficiary, client, customer, consumer, user, end user, service user,
      service recipient, requester, requestor, seeker, help seeker, person in need, need holder,
      problem owner, target group, audience, learner, student, pupil, trainee, apprentice, mentee,
      tutee, coachee, novice, beginner, attendee, patient, borrower, 受益人, 接收方, 客户, 学员]
  partner:
    means: Takes part as an equal who both gives and gets.
    synonyms: [peer, equal, equal partner, collaborator, co-creator, co-designer, co-developer,
      co-producer, co-author, co-builder, co-owner, co-founder, co-worker, colleague, teammate,
      ally, associate, counterpart, counterparty, member, pool member, co-op member,
      cooperative member, swap partner, exchange partner, trading partner, barter partner,
      swapper, cooperator, 伙伴, 合作伙伴, 合作方]
  coordinator:
    means: Organises the people and the schedule.
    synonyms: [organiser, manager, project manager, programme manager, program manager,
      project lead, team lead, team leader, leader, lead, administrator, admin, scheduler, planner,
      dispatcher, orchestrator, convener, convenor, facilitator, director, chair, chairperson,
      foreman, secretary, event organiser, community organiser, project coordinator,
      volunteer coordinator, logistics coordinator, operations manager, 协调人, 协调者, 组织者]
  broker:
    means: Finds and connects parties without doing the work.
    synonyms: [intermediary, middleman, middleperson, go-between, matchmaker, matcher, connector,
      introducer, referrer, referral agent, liaison, link worker, navigator, signposter, finder,
      scout, networker, mediator, clearing house, 中介, 中间人, 介绍人]
  supplier:
    means: Makes space or equipment or material or data available.
    synonyms: [vendor, lender, lessor, landlord, host, venue, venue host, venue owner, stockist,
      wholesaler, distributor, outfitter, provisioner, resource provider, resource owner,
      resource holder, asset owner, space provider, space owner, venue provider, facility provider,
      equipment provider, equipment owner, tool provider, material provider, parts provider,
      data provider, data source, data owner, infrastructure provider, in-kind donor,
      供应商, 供应方, 场地方]
  funder:
    means: Pays for work that others receive.
    synonyms: [sponsor, financier, financer, backer, financial backer, financial sponsor,
      financial supporter, investor, donor, benefactor, philanthropist, grantor, grant maker,
      grant giver, grant provider, funding provider, funding body, funding source, funding agency,
      funding partner, money provider, underwriter, subsidiser, payer, payor, paymaster,
      budget holder, bankroller, 出资方, 资助方, 赞助商]
  verifier:
    means: Inspects or certifies what others did.
    synonyms: [inspector, auditor, certifier, checker, tester, validator, reviewer, examiner,
      evaluator, assessor, approver, accreditor, regulator, proofreader, watchdog, QA, QC,
      quality assurance, quality control, quality controller, compliance officer, safety officer,
      certification body, 审核员, 检验员, 验收方]

edges:
  delivers:
    means: Hands over finished work or a service.
    synonyms: [delivery, serves, services, provides service, renders service, delivers service,
      delivers work, delivers result, hands over, hands off, hands back, works for, does work,
      does work for, performs, performs service, performs work, completes work, fulfils, repairs,
      fixes, mends, builds for, makes for, produces for, treats, cares for, 交付, 服务]
  teaches:
    means: Passes on a skill.
    synonyms: [taught, trains, instructs, coaches, mentors, tutors, educates, upskills, lectures,
      demonstrates, shows how, explains how, gives lessons, gives training, provides training,
      delivers training, transfers skill, passes on skill, shares skill, skill transfer,
      transfers knowledge, knowledge transfer, 教, 教授, 培训, 辅导]
  supplies:
    means: Lends or gives space or equipment or material.
    synonyms: [lends, lent, loans, equips, furnishes, outfits, stocks, restocks, provisions, hosts,
      houses, accommodates, rents out, leases out, hires out, provides equipment,
      provides material, provides space, provides tools, provides parts, provides resources,
      provides venue, provides supplies, gives equipment, gives material, gives space,
      donates equipment, donates material, donates goods, shares equipment, shares space,
      shares tools, offers space, makes available, 供应, 借给, 出借]
  pays:
    means: Transfers money or credit.
    synonyms: [payment, funds, finances, sponsors, subsidises, reimburses, compensates, remunerates,
      refunds, repays, remits, bankrolls, underwrites, invests in, credits, tips, covers costs,
      transfers money, transfers funds, transfers credit, sends money, sends payment, gives money,
      donates money, provides funding, makes payment, awards grant, buys from, purchases from,
      支付, 付款, 资助]
  refers:
    means: Introduces or sends people or jobs.
    synonyms: [referral, introduces, introduction, signposts, connects, matches, matchmakes, brokers,
      recommends, redirects, routes, puts in touch, makes referral, sends referrals, sends clients,
      sends customers, sends people, sends jobs, sends leads, passes leads, forwards requests,
      转介, 介绍, 引荐]
  informs:
    means: Shares data or reports or advice.
    synonyms: [notifies, tells, advises, briefs, updates, alerts, warns, reminds, reports, counsels,
      communicates, messages, feeds back, feedback, gives feedback, provides feedback,
      gives advice, provides advice, provides information, provides data, shares data,
      shares information, shares info, shares results, shares findings, shares reports,
      sends data, sends report, sends update, keeps informed, 通知, 告知, 汇报]
  checks:
    means: Inspects or approves the other's work.
    synonyms: [inspects, verifies, audits, reviews, validates, certifies, approves, tests, examines,
      evaluates, assesses, vets, accredits, grades, proofreads, signs off, signs off on,
      quality checks, quality assures, spot checks, double checks, inspection, verification,
      检查, 审核, 验收]
  directs:
    means: Assigns or schedules the other's work.
    synonyms: [manages, coordinates, organises, schedules, assigns, leads, supervises, oversees,
      commands, dispatches, delegates, orchestrates, steers, tasks, rosters, assigns work,
      assigns tasks, allocates work, allocates tasks, gives orders, 指挥, 安排, 调度]
  works_with:
    means: Works side by side on the same task.
    symmetric: true
    synonyms: [collaborates, collaborates with, collaboration, cooperates, cooperates with,
      cooperation, partners, partners with, partnership, teams up, teams up with, teams with,
      pairs with, works alongside, works together, works together with, works beside, co-works,
      co-works with, co-creates, co-creates with, co-designs, co-designs with, co-develops,
      co-develops with, builds with, joins forces, joins forces with, 合作, 协作]

actions:
  assess:
    means: Find out the need or diagnose the problem.
    synonyms: [assessment, diagnose, diagnosis, diagnostics, triage, survey, investigate,
      investigation, analyse, analysis, research, scope, discover, discovery, appraise, appraisal,
      size up, troubleshoot, fact finding, needs assessment, needs analysis, assess needs,
      identify needs, map needs, survey needs, identify problem, initial assessment, gap analysis,
      gather requirements, requirements gathering, site survey, 评估, 诊断, 调研]
  recruit:
    means: Announce the plan and sign people up.
    synonyms: [recruitment, enrol, enrolment, enrollment, enlist, sign up, register, registration,
      announce, announcement, advertise, publicise, publicity, promote, promotion, market,
      outreach, reach out, invite, invitation, canvass, mobilise, spread the word, raise awareness,
      call for volunteers, find volunteers, open call, 招募, 报名, 宣传]
  match:
    means: Pair a need with someone who can meet it.
    synonyms: [pair, pair up, match up, matchmake, connect, link, link up, introduce, introduction,
      refer, referral, assign, assignment, allocate, allocation, broker, route, signpost,
      put in touch, 匹配, 配对, 对接]
  agree:
    means: Settle terms or rules.
    synonyms: [agreement, negotiate, negotiation, contract, commit, consent, bargain, ratify,
      formalise, agree terms, agree on terms, agree rules, set terms, set rules, set ground rules,
      settle terms, define terms, establish rules, sign contract, sign agreement, reach agreement,
      reach consensus, make a deal, strike a deal, 商定, 协商, 签约]
  prepare:
    means: Set up the place or tools or materials.
    synonyms: [preparation, prep, set up, ready, get ready, make ready, equip, outfit, fit out,
      arrange, lay out, provision, configure, stock, stock up, groundwork, set up venue,
      set up space, set up equipment, set up tools, site preparation, 准备, 筹备, 布置]
  collect:
    means: Bring items or resources or orders together.
    synonyms: [collection, gather, pool, aggregate, aggregation, consolidate, consolidation,
      accumulate, amass, round up, pick up, bring together, bring in, take in, gather items,
      gather resources, gather materials, gather orders, pool resources, take orders, 收集, 汇集]
  teach:
    means: Show or explain how to do the work.
    telling: true
    synonyms: [train, instruct, instruction, educate, education, coach, mentor, tutor, tutorial,
      demonstrate, demonstration, demo, explain, show, show how, lecture, lesson, class, upskill,
      walk through, give lesson, run class, training session, deliver training, taught, guide,
      教, 教学, 培训, 讲解, 示范, 指导]
  practise:
    means: Learners do the work under guidance.
    telling: true
    synonyms: [practice, rehearse, rehearsal, drill, exercise, hands-on, hands-on practice,
      guided practice, supervised practice, practice session, practice run, practicum, role play,
      learn by doing, try it yourself, have a go, apply skills, 练习, 实操]
  perform:
    means: Carry out the core work.
    synonyms: [do, do work, do the work, do the job, work, execute, execution, carry out,
      carry out work, implement, implementation, conduct, undertake, operate, run, build,
      construct, make, create, produce, production, manufacture, fabricate, repair, fix, mend,
      service, serve, treat, provide service, deliver service, service delivery, 执行, 实施, 维修]
  hand_over:
    means: Pass the result or the goods to whoever gets them.
    synonyms: [hand off, hand back, hand out, give back, give out, return, deliver, delivery,
      distribute, distribution, ship, dispatch, transfer, pass on, turn over, release,
      final delivery, return items, deliver goods, deliver results, 交付, 移交, 归还]
  verify:
    means: Test or inspect the result.
    synonyms: [verification, test, inspect, inspection, check, validate, validation, certify,
      certification, audit, approve, approval, sign off, proofread, double check, spot check, QA,
      QC, quality check, quality control, quality assurance, safety check, safety test,
      final check, final inspection, acceptance test, 验收, 检验, 测试]
  pay:
    means: Settle money or credit.
    synonyms: [payment, pay out, reimburse, reimbursement, compensate, compensation, remunerate,
      remit, refund, repay, fund, finance, disburse, disbursement, settle up, settle accounts,
      settle payment, settle bill, settle invoice, invoice, bill, make payment, process payment,
      transfer funds, transfer money, 付款, 支付, 结算]
  review:
    means: Look back and record what was learned.
    synonyms: [reflect, reflection, debrief, retrospective, retro, retrospect, post-mortem,
      look back, take stock, wrap up, recap, lessons learned, lessons learnt, record lessons,
      capture lessons, document lessons, capture learnings, after action review, feedback,
      gather feedback, collect feedback, feedback session, evaluate outcomes, 复盘, 总结, 回顾]

# A plan is asked for a facet only when the policy lists it under decisive_facets.
facets:
  duration: [hours, days, weeks, months]
  origin: [stock, production, purchase, loan]
  transport: [road, rail, sea, air]

# Words by which a plan bears out a value, besides the value itself.
facet_words:
  hours: [hourly, morning, afternoon, evening, overnight]
  days: [daily, weekend]
  weeks: [weekly, fortnight]
  months: [monthly, quarter, season, year]
  stock: [inventory, warehouse, shelf, on hand, stockpile, consignment]
  production: [produce, make, made, manufacture, build, built, cast, machine, fabricate, factory]
  purchase: [buy, bought, order, procure, sell, sold]
  loan: [borrow, lend, lent, rent, rental, hire, lease]
  road: [truck, lorry, van, drive, driver, haulier, trailer, courier, highway, motorway]
  rail: [train, railway, railroad, railcar, wagon, railhead]
  sea: [ocean, vessel, by ship, a ship, container ship, boat, ferry, barge, port, sail, maritime]
  air: [fly, flew, flown, flight, plane, aircraft, airline, airfreight, airport, airlift]
