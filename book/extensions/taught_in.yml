# For each answer box, the heading of the section of its chapter that teaches what it needs.
# Chosen by reading, and model-labelled. The class report links to it.
first_look:
  rule_accuracy: "A first network: classifying flowers"
  count_parameters: Inside a neural network
  shuffle: "A common mistake: forgetting to shuffle"
  loss_of_guessing: "Training: the loss and gradient descent"
  step: "Training: the loss and gradient descent"
perceptron:
  nand: The artificial neuron
  by_hand: Learning OR by hand
  distance: The decision boundary
  stuck: The perceptron learning rule
  census: The perceptron in NumPy
  third_input: "XOR: a task that no line can solve"
forward_pass:
  by_hand: The forward pass by hand
  count: The bias is a weight too
  unit_zero: The bias is a weight too
  upright_bias: Adding the biases by broadcasting
  outsider: What one weight does
  any_weight: What one weight does
  parity: Solving XOR with three neurons
activations:
  join_the_dots: Building a curve from ReLUs
  enough: How fast the error falls
  softplus: The sigmoid function
  twice: The sigmoid function
  translate: The tanh function
  folds: Building a curve from ReLUs
softmax:
  by_hand: Computing softmax without overflow
  backwards: Logits, odds and the sigmoid
  batch: "A common mistake: the wrong axis of a batch"
  fragile: Computing softmax without overflow
  twice: The softmax function
  thermostat: Temperature
  log_slope: The Jacobian of softmax
  jacobian_times: The Jacobian of softmax
  cooling: The Jacobian of softmax
cross_entropy:
  loss_by_hand: The cross-entropy loss
  deltas_by_hand: The gradient of softmax with cross-entropy
  own_power: The chain rule in several variables
  two_faults: The gradient of a batch
  floor: "The fix: log-sum-exp"
  weighted: The gradient of softmax with cross-entropy
  binary: Binary cross-entropy from the logit
  smoothed: The gradient of softmax with cross-entropy
  quiet: The gradient of softmax with cross-entropy
gradient_descent:
  two_steps: The gradient points uphill
  speed_limit: Choosing the learning rate
  measure: The error of a finite difference
  real_batch: Stochastic gradient descent
  jitter: Expectation and variance of a mini-batch gradient
  no_repeats: Expectation and variance of a mini-batch gradient
  hidden_axis: The Hessian and its eigenvectors
backpropagation:
  different_truth: Backpropagation by hand
  zero_slopes: Backpropagation by hand
  logistic_delta: Propagating the deltas backward
  weight_gradient: The gradient of a batch
  step: Propagating the deltas backward
  input_slope: Propagating the deltas backward
normalization:
  by_hand: Use the statistics of the training set
  bytes_for_pixels: Why the scale of an input matters
  years: Why we subtract the mean
  mend: Use the statistics of the training set
  speck: The mean and the standard deviation
  running: The mean and the standard deviation
initialization:
  pair: The Box-Muller transform
  largest: The Box-Muller transform
  deviation: He initialization
  waiting: Change of variables on a line
  disc: Proof of the Box-Muller transform
  flat: "Random weights: uniform and Gaussian distributions"
  leaky: ReLU halves the mean square
iris:
  error_bar: The standard error of an accuracy
  enough: The standard error of an accuracy
  perfect: The standard error of an accuracy
  confusion: The confusion matrix
  two_leaks: Cross-validation
  one_at_a_time: Cross-validation
  to_decide: Is one model better than another
two_layer_net:
  three_layers_back: The affine layer
  centring_layer: What a layer needs to know
  softmax_backward: What a layer needs to know
  squared_error: "A common mistake: broadcasting the wrong shape"
  longer_wait: How long a plateau lasts
convolution:
  sizes: Padding, stride and the size of the output
  stamps: The input
  turned: The input gradient with indices
  input_gradient: As matrices
  average_backward: Pooling
  chequerboard: The input
conv_net:
  padded: The architecture of a small CNN
  close_call: Testing for luck
  stacked_field: The receptive field of a pooled neuron
  pooled_field: The receptive field of a pooled neuron
  centre: "A common mistake: new input, prepared differently"
  global_max: A CNN is not invariant to shifts
better_steps:
  newton_step: Newton's method with many weights
  coast: Momentum
  speed_limit: Momentum on a parabola
  wild_adam: The Adam update
  nesterov: Momentum
  leftover: Momentum
overfitting:
  half_life: Weight decay
  two_faults: Dropout
  patience: Early stopping
  blur: Rotating and shifting an image
  jitter: Dropout acts like weight decay
  best_decay: Flat directions are noisy
  absolute: Which weights does decay shrink
batch_norm:
  forward: The batch normalization layer
  backward: The backward pass as a formula
  tied: Autoencoders
  jacobian: The backward pass as a formula
  fold: Training mode and prediction mode
  channels: Batch normalization for images
  layer_norm: The backward pass as a formula
deep_conv_net:
  merged: Two small filters see as far as a large one
  saving: Two small filters see as far as a large one
  holes: The receptive field of a deep stack
  block: The backward pass of a residual block
  projection: The backward pass of a residual block
  path_length: A residual network is a sum over paths
recurrent:
  deltas_by_hand: One neuron, by hand
  slope_by_hand: One neuron, by hand
  learnt_start: A whole layer
  two_faults: A whole layer
  clipping: Gradient clipping
  half_life: How long a gate remembers
  memory_line: Gates and the GRU
autodiff:
  by_hand: Reverse mode
  stretched: Broadcasting
  new_rule: The backward rule of an operation
  sum_rule: Indexing, reshaping and sums
  running_rule: The backward rule of an operation
  forward_mode: Both modes on any graph
  second_slope: The tensor class
tokens:
  by_hand: Three merges by hand
  perplexity: The loss and the perplexity
  cooled: Temperature and top-k
  without_logits: Temperature and top-k
  backward: The gradient of an embedding
  top_p: Temperature and top-k
attention:
  masked_output: The causal mask
  deltas_by_hand: "Step 2: back through softmax"
  parameter_count: Multi-head attention
  output_by_score: "Step 2: back through softmax"
  padded: The causal mask
  two_faults: The backward pass of attention
  sharp_score: Queries, keys and values
gpt:
  by_hand: The backward pass of layer normalization
  gpt2_size: Counting a GPT's parameters
  cache_size: The key-value cache
  rms_norm: The backward pass of layer normalization
  tied_gradient: Tied weights
  reply_loss: From a GPT to a chat model
diffusion:
  blend: Two Gaussian noises add up to one
  jump: "Sampling: from noise to a digit"
  add_noise: "Jumping to any step: the closed form"
  soft_sign: The denoising loss
  width: "A common mistake: predicting noise through a bottleneck"
pretrained:
  new_head: Transfer learning
  prepare: Classifying photographs
  class_means: Transfer learning
  hidden_group: Errors by group
  share: Bias in completions
pytorch:
  same_steps: Tensors and gradients
  never_zeroed: One epoch
  registered: A network is a module
  mean_of_all: Tensors and gradients
  epoch_loss: One epoch
  channels_first: Moving weights to PyTorch
