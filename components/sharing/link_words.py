"""The preset dictionary of link format 1. Text found here costs a link almost nothing, which keeps QR codes coarse.

These bytes are frozen: every link ever made depends on them. They are only text to point at, never default values.
"""

WORDS = (
    b'{"kind":"linear"}{"count":5,"spacing":"even","positions":null,"kind":"gaussians","width":1.0}{"count":5,"spacing'
    b'":"even","positions":null,"kind":"sigmoids","width":0.3}{"kind":"sines","count":2,"period":1.0}{"kind":"wavelets'
    b'","levels":3,"family":"haar"}{"count":3,"spacing":"even","positions":null,"kind":"steps"}{"count":3,"spacing":"e'
    b'ven","positions":null,"kind":"spline","degree":3}{"count":5,"spacing":"even","positions":null,"kind":"natural_sp'
    b'line"}{"kind":"smoothing_spline"}{"kind":"radial","width":0.1}{"kind":"hidden_layer","count":6,"squash":"tanh","'
    b'steepness":4.0,"seed":0}{"kind":"mars","max_terms":21,"max_degree":2,"prune":true,"knot_cost":2.0}{"kind":"dicti'
    b'onary","text":"x1, sin(6x1)"}{"kind":"forward","size":3}{"kind":"backward","size":3}{"kind":"best_subset","size"'
    b':3}{"kind":"descent","steps":200,"seed":0}{"kind":"absolute"}{"kind":"huber","delta":0.3}{"kind":"quantile","tau'
    b'":0.8}{"lam":0.1,"toward":[],"kind":"ridge"}{"lam":0.1,"toward":[],"kind":"lasso"}{"lam":0.1,"toward":[],"kind":'
    b'"elastic_net","mix":0.5}{"lam":0.001,"toward":[],"kind":"curvature","set_by":"lam","df":5.0}{"count":30,"noise":'
    b'1.0,"seed":0,"test_count":30,"kind":"many_inputs","useless":5,"useful":3,"correlation":0.0,"units":1.0}{"count":'
    b'25,"noise":0.25,"seed":0,"test_count":30,"kind":"two_outputs","correlation":0.8}{"kind":"blank"}{"kind":"bundled'
    b'","name":""edits":[{"id":-1,"cells":{"x":0.5,"y":0.5},"role":"train","removed":false},{"id":-2,"cells":{},"role"'
    b':null,"removed":true}]{"version":1,"data":{"source":{"count":10,"noise":0.25,"seed":386,"test_count":30,"kind":"'
    b'sample","curve":"sine","noise_shape":"gaussian","spacing":"even"},"edits":[],"inputs":null,"targets":null,"targe'
    b't":null,"split":{"test_share":0.25,"validation_share":0.0,"seed":0,"limit":null},"split_column":null},"recipe":{'
    b'"basis":{"kind":"polynomial","degree":3,"interactions":true,"mapped":true},"search":{"kind":"all"},"loss":{"kind'
    b'":"squared"},"penalty":{"kind":"none"},"scaling":"standardised"},"choosing":{"method":"cv","folds":5,"one_standa'
    b'rd_error":false},"display":{"test_points":true,"truth":false,"residuals":"lines","bands":"none","level":0.95,"pr'
    b'obe":null,"plot":"auto","along":null,"window":null,"stage":null,"by_hand":null,"reveal":false,"pins":[],"panels"'
    b':["error","path"],"enlarged":null,"options":{"knob":"size","components":"all","weights":"own","across":null,"up"'
    b':null,"likelihood":"all","noise":null,"matrices":"all","bias_variance":"all","residuals":"all","fold":1}}}'
)
