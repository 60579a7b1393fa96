goal: 让云岭村的十二家民宿在订房平台上都有像样的照片，淡季也能接到订单。
context: 现有照片多是店主随手拍的，又暗又歪，点进来的人很少下单。各家都拿不出多少现钱，十一月到三月客房大半空着。
participants:
- id: studio
  about: 县城的一家摄影工作室。
  capabilities:
  - id: photography
    description: 会拍摄和修图，器材齐全。
    source: visit
    quote: 拍过不少酒店客房，灯具和相机都有富余
- id: innkeepers
  about: 村里的十二户民宿店主。
  capabilities:
  - id: empty_rooms
    description: 淡季有空房和院子可用。
    source: visit
    quote: 冬天客房和院子基本闲着
- id: cooperative
  about: 村旅游合作社。
  capabilities:
  - id: promotion_fund
    description: 有一笔推广经费，也能统一安排各户。
    source: visit
    quote: 今年还剩两万元推广经费，各户的事可以由社里统一安排
sources:
- id: visit
  text: 工作室说他们拍过不少酒店客房，灯具和相机都有富余，眼下正缺拍婚纱外景时落脚的地方。店主们说冬天客房和院子基本闲着。合作社今年还剩两万元推广经费，各户的事可以由社里统一安排。
