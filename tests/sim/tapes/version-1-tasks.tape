sonorama tape 1
{"event":[100,100,{"Done":[[["ask",[]]],0,{"Ok":"[7,8]"}]}]}
{"event":[200,200,{"Done":[[["refused",[]]],0,{"Err":{"Failed":"no"}}]}]}
{"event":[300,300,{"Done":[[["no longer there",[]]],0,{"Ok":"null"}]}]}
{"event":[30000,30000,{"Done":[[["g",[-3]],["sum",[]]],0,null]}]}
{"event":[47999,47999,"Frame"]}
