name: The meter warns above its limit
version: 1

steps:
  - wait-serial: level 64, limit 100
  - take-screenshot: { part-id: oled, compare-with: half.png }
  - expect-pin: { part-id: uno, name: 8, value: 0 }

  - set-control: { part-id: knob, name: position, value: 0.875 }
  - wait-serial: level 112, limit 100
  - expect-pin: { part-id: warning, name: A, value: 1 }

  - name: The button moves the limit
    set-control: { part-id: learn, name: pressed, value: 1 }
  - delay: 100ms
  - set-control: { part-id: learn, name: pressed, value: 0 }
  - expect-pin: { part-id: uno, name: 8, value: 0 }

  - set-control: { part-id: knob, name: position, value: 0.25 }
  - wait-serial: level 32, limit 112
  - write-serial: l
  - wait-serial: level 32, limit 32
