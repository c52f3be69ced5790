"""The worked arithmetic of a step. These are Markdown, with maths between dollar signs."""

WORDS = {
    "cluster": ("cluster", "簇"),
    "gaussian": ("Gaussian", "成分"),
    "total": ("total", "合计"),
    "board.some": (
        "The table shows {shown} of the {n:,} points. Sums run over all of them.",
        "表中列出 {n:,} 个样本中的 {shown} 个，求和则包括全部样本。",
    ),
    "board.distance": (
        "Work out the squared distance from each point to each center. For example:",
        "计算每个样本到每个聚类中心的距离的平方。例如：",
    ),
    "board.winner": (
        "The smallest in each row wins, and is in bold. A tie goes to the lowest number.",
        "每行取最小值（粗体）；距离相等时取编号最小的簇。",
    ),
    "board.was": ("{now} (was {was})", "{now}（原为 {was}）"),
    "board.J": (
        "J adds up each point's squared distance to its own center:",
        "J 是每个样本到所属聚类中心的距离平方之和：",
    ),
    "board.means": (
        "Each new center is the sum of its points over their count.",
        "新的聚类中心等于簇内样本之和除以样本数。",
    ),
    "board.members": ("Cluster {j} has points {rows}:", "簇 {j} 包含样本 {rows}："),
    "board.size": ("Cluster {j} has {count:,} points:", "簇 {j} 有 {count:,} 个样本："),
    "board.instead": ("The run continues with:", "实际运行采用："),
    "board.density": (
        "Work out each Gaussian's density at each point. For example:",
        "计算每个成分在每个样本处的概率密度。例如：",
    ),
    "board.bayes": (
        "Multiply each prior (the weight) by its density. The total is $p(x_i)$.",
        "把先验（混合系数）乘以概率密度，合计即为 $p(x_i)$。",
    ),
    "board.divide": (
        "Divide each product by its row's total to get the responsibilities.",
        "用每个乘积除以所在行的合计，得到后验概率。",
    ),
    "board.L": (
        "The log-likelihood adds up the logs of the totals:",
        "对数似然是各行合计的自然对数之和：",
    ),
    "board.shares": (
        "Each Gaussian counts point $i$ only $\\gamma_{{ij}}$ times. Its column adds up to $N_j$.",
        "样本 $i$ 在成分 $j$ 中的权重是 $\\gamma_{{ij}}$，每列之和为 $N_j$。",
    ),
    "board.new_L": ("With the new Gaussians:", "更新参数后："),
}
