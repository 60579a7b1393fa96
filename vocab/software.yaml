# Plans for changing a software system. Participants are components and teams.
name: software

operators:
  caching:
    means: Keep results so that they are not computed or fetched again.
    synonyms: [cache layer, add cache, memoisation, memoise, read-through cache, cache aside,
      response caching, query caching, result caching, edge caching, CDN, 缓存]
    outline:
      parts: &parts
        subject: {role: target, who: is the component that has the problem, cites: false}
        means: {role: enabler, who: is the component that could keep results for reuse}
        team: {role: implementer, who: is the team that could make the change}
      edges:
        - {from: subject, type: reads, to: means}
        - {from: team, type: changes, to: subject}
      stages:
        - {action: provision, by: team, does: set up the cache}
        - {action: implement, by: team, does: make the code use the cache}
        - {action: monitor, by: team, does: watch the cache's hit rate}
  indexing:
    means: Organise stored data so that it is found with less work.
    synonyms: [add index, create index, database index, composite index, covering index,
      search index, index tuning, partitioning, denormalisation, 索引]
    outline:
      parts:
        <<: *parts
        means: {role: enabler, who: is the component that stores the data}
      edges:
        - {from: team, type: changes, to: means}
        - {from: means, type: serves, to: subject}
      stages:
        - {action: measure, by: team, does: find the slowest lookups}
        - {action: migrate, by: team, does: add an index}
        - {action: test, by: team, does: confirm that the index is used}
  batching:
    means: Do many small operations as a few large ones.
    synonyms: [batch queries, query batching, request batching, bulk loading, bulk fetch,
      bulk operations, eager loading, coalescing, request coalescing, data loader, 批量, 批处理]
    outline:
      parts:
        <<: *parts
        means: {role: dependency, who: is the component that it calls many times}
      edges:
        - {from: subject, type: calls, to: means}
        - {from: team, type: changes, to: subject}
      stages:
        - {action: design, by: team, does: decide which calls to combine}
        - {action: implement, by: team, does: replace many small calls by one}
        - {action: deploy, by: team, does: release the change}
  offloading:
    means: Move work out of the request's path, to be done elsewhere or later.
    synonyms: [async, asynchronous processing, async processing, background job, background worker,
      background processing, queue, job queue, message queue, deferral, deferred processing, 异步]
    outline:
      parts:
        <<: *parts
        means: {role: enabler, who: is the component that could do work in the background}
      edges:
        - {from: subject, type: notifies, to: means}
        - {from: team, type: operates, to: means}
      stages:
        - {action: implement, by: team, does: move the slow work into a background job}
        - {action: test, by: team, does: check that no job is lost}
        - {action: monitor, by: team, does: watch the backlog of jobs}
  scaling:
    means: Give the same design more or bigger machines.
    synonyms: [scale up, scale out, horizontal scaling, vertical scaling, autoscaling, replication,
      read replica, sharding, load balancing, add capacity, add hardware, 扩容]
    outline:
      parts:
        subject: {role: target, who: is the component that has the problem, cites: false}
        team: {role: maintainer, who: is the team that runs the machines}
      edges:
        - {from: team, type: operates, to: subject}
      stages:
        - {action: measure, by: team, does: find the resource that runs out}
        - {action: provision, by: team, does: add capacity}
        - {action: configure, by: team, does: spread the load over it}
  limiting:
    means: Ask less of the system by capping, paging or shedding work.
    synonyms: [throttling, rate limiting, load shedding, backpressure, pagination, quotas,
      circuit breaker, admission control, 限流]
    outline:
      parts:
        <<: *parts
        means: {role: consumer, who: sends it the most requests, cites: false}
      edges:
        - {from: means, type: calls, to: subject}
        - {from: team, type: changes, to: subject}
      stages:
        - {action: design, by: team, does: choose the limits}
        - {action: configure, by: team, does: put the limits in place}
        - {action: document, by: team, does: tell callers about the limits}
  rewriting:
    means: Change a component's own logic or structure.
    synonyms: [refactoring, redesign, rebuild, reimplementation, re-architecture, restructuring,
      code change, code fix, bug fix, algorithm change, query rewrite, 重构, 重写]
    outline:
      parts:
        subject: {role: target, who: is the component that has the problem, cites: false}
        team: {role: implementer, who: is the team that could make the change}
      edges:
        - {from: team, type: changes, to: subject}
      stages:
        - {action: test, by: team, does: pin down today's behaviour in tests}
        - {action: implement, by: team, does: rewrite the faulty logic}
        - {action: review, by: team, does: review the new code}
  replacement:
    means: Put another component or a bought service in the old one's place.
    synonyms: [replace, substitution, swap out, switch vendor, buy, managed service, off the shelf,
      third-party service, SaaS, replatforming, 替换]
    outline:
      parts:
        <<: *parts
        means: {role: enabler, who: is the component that could take over its job}
      edges:
        - {from: means, type: replaces, to: subject}
        - {from: team, type: operates, to: means}
      stages:
        - {action: provision, by: team, does: set up the new component}
        - {action: migrate, by: team, does: move the data and traffic over}
        - {action: retire, by: team, does: switch the old one off}

roles:
  target:
    means: The component that has the problem.
    synonyms: [subject, bottleneck, hotspot, affected component, affected service, problem component,
      target component, target service, target system, system under change, 目标]
  enabler:
    means: The component whose feature makes the fix work.
    needs_capability: true
    synonyms: [mechanism, solution, accelerator, enabling component, supporting component,
      new component, 支撑组件]
  dependency:
    means: A component that the target relies on and that stays as it is.
    synonyms: [backing service, backing store, data store, data source, source of truth, callee, 依赖]
  consumer:
    means: A component or team that uses the target.
    synonyms: [client, caller, user, end user, customer, subscriber, requester, dependent, 调用方]
  implementer:
    means: The team that makes the change.
    needs_capability: true
    synonyms: [implementor, developer, dev, dev team, development team, engineer, programmer, coder,
      builder, author, 开发者, 开发团队]
  maintainer:
    means: The team that runs a component in production.
    synonyms: [operator, ops, ops team, operations, SRE, site reliability engineer, devops, sysadmin,
      administrator, admin, DBA, on-call, 运维]
  reviewer:
    means: The team that tests or approves the change.
    synonyms: [approver, code reviewer, tester, QA, quality assurance, auditor, verifier, validator,
      gatekeeper, 评审人, 测试人员]
  observer:
    means: A component or team that measures how the system behaves.
    synonyms: [monitor, watcher, profiler, tracer, observability, telemetry, 监控]

edges:
  calls:
    means: Sends requests and waits for the answers.
    synonyms: [invokes, requests, sends requests, makes requests, hits, RPC, API call, 调用]
  reads:
    means: Fetches data from.
    synonyms: [reads from, queries, fetches from, loads from, gets from, pulls from, selects from,
      retrieves from, looks up, looks up in, 读取]
  writes:
    means: Stores data in.
    synonyms: [stores in, saves to, persists to, inserts into, populates, fills, 写入]
  serves:
    means: Answers the requests of.
    synonyms: [responds to, replies to, answers, returns data, returns results, provides data, 响应]
  notifies:
    means: Sends events or jobs without waiting.
    synonyms: [publishes, emits, signals, enqueues, triggers, alerts, informs, sends events,
      sends jobs, 通知]
  changes:
    means: Alters the code, schema or settings of.
    synonyms: [modifies, alters, edits, patches, fixes, refactors, rewrites, optimises, tunes,
      configures, upgrades, develops, implements, 修改]
  operates:
    means: Runs and looks after.
    synonyms: [runs, maintains, administers, manages, hosts, provisions, deploys, owns, 运维]
  monitors:
    means: Measures the behaviour of.
    synonyms: [observes, watches, measures, profiles, traces, tracks, instruments, scrapes, 监控]
  reviews:
    means: Tests or approves the work of.
    synonyms: [approves, audits, verifies, validates, checks, tests, inspects, signs off, 评审]
  replaces:
    means: Takes over the job of.
    synonyms: [supersedes, succeeds, supplants, displaces, substitutes for, takes over from, 取代]
  pairs_with:
    means: Works side by side on the same change.
    symmetric: true
    synonyms: [works with, collaborates, collaborates with, cooperates with, partners with,
      teams up with, 协作]

actions:
  measure:
    means: Find out where the problem lies and how big it is.
    synonyms: [measurement, profile, benchmark, baseline, diagnose, diagnosis, analyse, analysis,
      investigate, assess, trace, reproduce, debug, 测量, 分析]
  design:
    means: Decide how the change will work.
    synonyms: [plan, architect, specify, spec, draft, propose, write RFC, design doc, 设计]
  provision:
    means: Set up machines or services.
    synonyms: [set up, spin up, stand up, install, allocate, bootstrap, create infrastructure, 搭建]
  implement:
    means: Write or change code.
    synonyms: [implementation, code, write code, develop, development, build, program, refactor,
      rewrite, fix, patch, integrate, 实现, 开发]
  configure:
    means: Change settings.
    synonyms: [configuration, config, reconfigure, tune, adjust settings, set parameters, 配置]
  migrate:
    means: Change a schema, or move data or traffic.
    synonyms: [migration, backfill, cut over, switch over, move data, data migration,
      schema migration, schema change, alter schema, reindex, 迁移]
  test:
    means: Check the change before users meet it.
    synonyms: [verify, verification, validate, validation, QA, load test, stress test, smoke test,
      unit test, integration test, regression test, 测试]
  review:
    means: Have others read and approve the change.
    synonyms: [code review, peer review, security review, approve, approval, sign off, audit, 评审]
  deploy:
    means: Put the change into production.
    synonyms: [deployment, release, ship, roll out, launch, go live, canary, canary release, 发布, 上线]
  monitor:
    means: Watch the result in production.
    synonyms: [observe, watch, track, track metrics, alert, set up alerts, 监控]
  document:
    means: Write down or announce what changed.
    synonyms: [documentation, write docs, update docs, write runbook, announce, 文档]
  retire:
    means: Switch off what is no longer needed.
    synonyms: [decommission, deprecate, sunset, shut down, turn off, tear down, clean up, 下线]

facets:
  duration: [hours, days, weeks, months]
  downtime: [none, minutes, hours]

# Words by which a plan bears out a value, besides the value itself.
facet_words:
  hours: [hourly, morning, afternoon, evening, overnight]
  days: [daily, weekend]
  weeks: [weekly, fortnight]
  months: [monthly, quarter, season, year]
