goal: 让河西夜市的摊位不再把废油倒进雨水沟。
context: 夜市有六十个小吃摊，雨水沟每月都要堵一两次。摊主凌晨才收摊，单个摊位的废油太少，回收商不愿专程来收。
participants:
- id: vendors
  about: 夜市的小吃摊主。
  capabilities:
  - {id: waste_oil, description: 每晚都有可回收的废油。, source: notes, quote: 每晚合计约有八十升废油}
  - {id: tricycles, description: 有自己的三轮车。, source: notes, quote: 多数摊主有电动三轮车}
- id: market_office
  about: 夜市管理处。
  capabilities:
  - {id: back_yard, description: 有一块可以上锁的空地。, source: notes, quote: 后院有一块能上锁的空地}
  - {id: cleaners, description: 有夜班保洁员。, source: notes, quote: 四名保洁员上夜班}
- id: recycler
  about: 一家有资质的废油回收厂。
  capabilities:
  - {id: oil_pickup, description: 收购并清运废油。, source: notes, quote: 按升收购废油并派车清运}
  - {id: trap_know_how, description: 会安装和清理隔油池。, source: notes, quote: 技工会安装和清理隔油池}
sources:
- {id: notes, text: 各摊每晚合计约有八十升废油，多数摊主有电动三轮车。管理处说后院有一块能上锁的空地，另有四名保洁员上夜班。回收厂按升收购废油并派车清运，厂里的技工会安装和清理隔油池。}
