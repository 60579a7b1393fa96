# Plans whose stages are calls of tools, or tasks of a project. It goes with the `agent` policy.
# The first operator and the first role fit any such plan.
name: agent

operators:
  direct:
    means: The work is done on the thing itself, step by step.
    synonyms: [in place, direct change, direct action, one shot, single pass, sequential,
      straightforward, sequence, pipeline, workflow, project, schedule, 直接]
    outline:
      parts: &parts
        doer: {role: actor, who: can do the work}
      stages:
        - {action: prepare, by: doer, does: get ready what the work needs}
        - {action: do, by: doer, does: do the work}
        - {action: verify, by: doer, does: confirm that the goal is met}
  build_and_switch:
    means: The new thing is built beside the old one, and then takes its place.
    synonyms: [side by side, shadow, shadow copy, shadow column, blue green, copy and swap,
      replicate and switch, switchover, cutover, failover, replacement, expand and contract, 切换]
    outline:
      parts: *parts
      stages:
        - {action: create, by: doer, does: build the new one beside the old}
        - {action: verify, by: doer, does: compare the two}
        - {action: switch, by: doer, does: put the new one in the old one's place}
  incremental:
    means: The work is done in small portions, each checked before the next.
    synonyms: [gradual, phased, staged, rolling, batched, in batches, chunked, iterative, canary,
      progressive, 分批]
    outline:
      parts: *parts
      stages:
        - {action: do, by: doer, does: do a first small portion}
        - {action: verify, by: doer, does: check that portion}
        - {action: do, by: doer, does: do the rest}
  parallel:
    means: Independent parts of the work run at the same time, and are then joined.
    synonyms: [concurrent, in parallel, fan out, divide and conquer, fast track, 并行]
    outline:
      parts: *parts
      stages:
        - {action: prepare, by: doer, does: divide the work}
        - {action: do, by: doer, does: do each part}
        - {action: verify, by: doer, does: check that the parts fit together}
  rebuild:
    means: The old thing is given up, and a new one is made from its sources.
    synonyms: [recreate, from scratch, start over, regenerate, reinstall, dump and reload, 重建]
    outline:
      parts: *parts
      stages:
        - {action: save, by: doer, does: keep what must not be lost}
        - {action: create, by: doer, does: make it anew}
        - {action: verify, by: doer, does: confirm that nothing is missing}
  reuse:
    means: Something that already exists, such as an earlier version, is put to use.
    synonyms: [recovery, restore, rollback, revert, fallback, workaround, repurpose, 复用]
    outline:
      parts: *parts
      stages:
        - {action: read, by: doer, does: find what can be used}
        - {action: switch, by: doer, does: put it to use}
        - {action: verify, by: doer, does: confirm that it serves}
  delegate:
    means: Another person, agent or service is given the work.
    synonyms: [delegation, hand off, escalate, escalation, outsource, managed service, 委派]
    outline:
      parts: *parts
      stages:
        - {action: send, by: doer, does: hand over the work and what it needs}
        - {action: wait, by: doer, does: wait for the result}
        - {action: verify, by: doer, does: check the result}

roles:
  actor:
    means: Carries out stages with its own tools or skills.
    needs_capability: true
    synonyms: [agent, executor, doer, performer, operator, worker, assistant, implementer, runner,
      provider, supplier, contractor, 执行者]
  owner:
    means: Wants the result.
    synonyms: [user, requester, customer, client, buyer, receiver, stakeholder, sponsor, 用户]
  approver:
    means: Checks the work, or allows it to go on.
    synonyms: [reviewer, checker, verifier, inspector, supervisor, auditor, gatekeeper, 审批人]
  subject:
    means: A system or thing that the work is done on.
    synonyms: [target, system, resource, environment, 对象]

edges:
  acts_on:
    means: Reads or changes.
    synonyms: [changes, modifies, reads, writes, calls, uses, operates, updates, queries, 操作]
  hands_to:
    means: Passes on work or its result.
    synonyms: [hands over, hands off, delivers, supplies, sends, passes, delegates, assigns, 移交]
  informs:
    means: Says what happened, or asks a question.
    synonyms: [notifies, reports, tells, alerts, asks, 通知]
  approves:
    means: Checks or allows the work of.
    synonyms: [reviews, verifies, checks, inspects, authorises, signs off, 批准]

actions:
  do:
    means: Do a piece of the work that no other action names.
    synonyms: [perform, execute, run, call, invoke, act, work, process, compute, calculate, analyse,
      summarise, book, order, buy, pay, 执行]
  read:
    means: Find something out, and change nothing.
    synonyms: [look up, search, find, fetch, get, list, query, retrieve, download, gather, survey,
      assess, measure, diagnose, investigate, 查询]
  prepare:
    means: Get ready for a later stage.
    synonyms: [set up, setup, plan, design, reserve, lock, pause, freeze, drain, stop, 准备]
  save:
    means: Keep a copy or a record to go back to.
    synonyms: [back up, snapshot, take snapshot, checkpoint, dump, export, archive, store, 备份]
  create:
    means: Make something new.
    synonyms: [add, make, build, produce, generate, write, draft, provision, install, 创建]
  change:
    means: Alter something that exists.
    synonyms: [update, modify, edit, alter, rewrite, migrate, convert, transform, configure, fix,
      repair, patch, upgrade, scale, restart, 修改]
  move:
    means: Copy or carry something from one place to another.
    synonyms: [copy, transfer, replicate, sync, backfill, load, import, upload, ship, deliver, 迁移]
  switch:
    means: Put the new thing into use.
    synonyms: [switch over, cut over, fail over, swap, promote, activate, enable, deploy, release,
      publish, launch, resume, 切换]
  verify:
    means: Confirm that something is as it should be.
    synonyms: [check, verification, validate, validation, test, compare, inspect, inspection,
      confirm, review, monitor, audit, dry run, 验证]
  approve:
    means: Ask for, or give, leave to go on.
    synonyms: [approval, authorise, sign off, request approval, ask permission, 批准]
  send:
    means: Tell someone, or hand something over.
    synonyms: [notify, report, inform, announce, message, email, reply, submit, hand over, 通知]
  wait:
    means: Let time pass, or something else finish.
    synonyms: [await, sleep, poll, hold, 等待]
  undo:
    means: Go back to an earlier state.
    synonyms: [roll back, revert, restore, recover, reverse, cancel, abort, compensate, 回滚]
  remove:
    means: Get rid of what is no longer needed.
    synonyms: [delete, drop, clean up, tear down, retire, discard, purge, decommission, 删除]
