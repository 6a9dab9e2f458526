"""What every algorithm is built from: parameters, data, steps, marks and explanations."""
