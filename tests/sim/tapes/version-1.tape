sonorama tape 1
{"until":0}
{"event":[0,0,{"Input":{"Resize":{"size":[400.0,300.0],"scale":2.0}}}]}
{"event":[0,0,"Frame"]}
{"trace":[0,"started bell after"]}
{"event":[12000,10500,{"Input":{"KeyDown":"Space"}}]}
{"event":[12000,10500,{"Input":{"Text":"é\""}}]}
{"trace":[12000,"fired on_key Space down"]}
{"event":[12300,10800,"Frame"]}
{"event":[20000,18500,{"Input":{"KeyUp":"Space"}}]}
{"trace":[24000,"fired bell #0"]}
{"until":24001}
{"event":[30000,28500,{"Input":{"PointerMove":[10.5,20.0]}}]}
{"event":[30100,28600,{"Input":{"PointerDown":"Left"}}]}
{"event":[30200,28700,{"Input":{"PointerUp":"Left"}}]}
{"event":[30300,28800,{"Input":{"Wheel":[0.0,-1.0]}}]}
{"event":[30400,28900,{"Input":{"Focus":false}}]}
{"event":[36000,34800,"Frame"]}
{"until":47999}
{"quit":47999}
{"panic":47999}
