"""Exam problems. These are Markdown, with maths between dollar signs."""

WORDS = {
    "problem.title": ("{name}: problem {number}", "{name}：第 {number} 题"),
    "problem.solution": ("{name}: solution {number}", "{name}：第 {number} 题解答"),
    "problem.figure": ("The points and the start", "样本与初始状态"),
    "problem.kmeans": (
        "Cluster these points by k-means, with $k = {k}$ and Euclidean distance.",
        "用 k 均值算法对下列样本聚类，取 $k = {k}$，采用欧氏距离。",
    ),
    "problem.kmeans.start": ("The centers start at:", "初始聚类中心为："),
    "problem.kmeans.tasks": (
        "1. Assign each point to its nearest center, and compute the new centers.\n"
        "2. Repeat until no point changes cluster. Show the squared distances each time.\n"
        "3. Give the final clusters, their centers, and the objective $J$: the sum of squared "
        "distances from the points to their own centers.",
        "1. 把每个样本分配给最近的聚类中心，并计算新的聚类中心。\n"
        "2. 重复以上过程，直到没有样本改变所属的簇，写出每一轮的距离平方。\n"
        "3. 给出最终的簇划分、聚类中心和目标函数 $J$（各样本到所属聚类中心的距离平方之和）。",
    ),
    "problem.gmm": (
        "Fit a mixture of two Gaussians to these points by EM.",
        "用 EM 算法对下列样本拟合含两个成分的高斯混合模型。",
    ),
    "problem.gmm.start": (
        "The weights, means and variances start at:",
        "混合系数、均值和方差的初始值为：",
    ),
    "problem.gmm.tasks": (
        "1. Do one E-step: find the responsibility $\\gamma_{{ij}}$ of each Gaussian $j$ for each "
        "point $i$, to three decimals.\n"
        "2. Do one M-step: find the new weights, means and variances, to two decimals.\n\n"
        "You may use a calculator. The Gaussian density is:",
        "1. 执行一次 E 步：求每个样本 $i$ 属于各成分 $j$ 的后验概率 $\\gamma_{{ij}}$，"
        "保留三位小数。\n"
        "2. 执行一次 M 步：求新的混合系数、均值和方差，保留两位小数。\n\n"
        "可以使用计算器。高斯分布的概率密度为：",
    ),
    "problem.answer": ("Answer", "答案"),
    "problem.working": ("Working", "解题过程"),
    "problem.members": ("points", "样本"),
}
