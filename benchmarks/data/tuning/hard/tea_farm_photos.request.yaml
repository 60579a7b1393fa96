goal: 让山村茶农的网店有像样的商品照片。
context: 合作社有三十多款茶，现在的照片都是随手拍的，每年春秋两季还要上新。
participants:
- id: photographer
  about: 县城里的一位自由摄影师。
  capabilities:
  - id: product_photo
    description: 熟悉商品拍摄和修图，有全套灯具。
    source: notes
    quote: 拍了八年商品，有全套灯具
- id: tea_coop
  about: 由十二户茶农组成的合作社。
  capabilities:
  - id: tea_and_rooms
    description: 有自产茶叶和空闲客房。
    source: notes
    quote: 有自产茶叶和三间空客房
sources:
- id: notes
  text: 摄影师拍了八年商品，有全套灯具，平时常带学员进山采风，苦于没有住处。合作社有自产茶叶和三间空客房，几个年轻社员会用智能手机。
